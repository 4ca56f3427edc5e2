// Package explain shows source with all that it costs beside it, whatever the gate would hide.
package explain

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/host/driver"
)

// A Target is some lines of one file.
type Target struct {
	File        string // absolute
	First, Last int
	lines       []string
}

// Select returns the verdicts whose costs are paid in the target's lines.
func (t *Target) Select(verdicts []gate.Verdict) []gate.Verdict {
	overlaps := func(s finding.Span) bool { return s.File == t.File && s.Start.Line <= t.Last && t.First <= s.End.Line }
	var selected []gate.Verdict
	for _, v := range verdicts {
		if overlaps(v.Written()) || slices.ContainsFunc(v.Also, overlaps) {
			selected = append(selected, v)
		}
	}
	return selected
}

var fileAndLine = regexp.MustCompile(`^(.*\.go)(?::(\d+)(?::\d+)?:?)?$`) // with a column, as findings are printed

// Resolve reads FILE, FILE:LINE or PKG.FUNC.
func Resolve(ctx context.Context, arg, tags string) (*Target, error) {
	match := fileAndLine.FindStringSubmatch(arg)
	if match == nil {
		return findFunction(ctx, arg, tags)
	}
	t, err := open(match[1])
	if err != nil || match[2] == "" {
		return t, err
	}
	line, err := strconv.Atoi(match[2])
	if err != nil || line < 1 || line > t.Last {
		return nil, fmt.Errorf("%s has no line %s: it has %d", match[1], match[2], t.Last)
	}
	t.First, t.Last = line, line
	return t, nil
}

func open(name string) (*Target, error) {
	content, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	if name, err = filepath.Abs(name); err != nil {
		return nil, err
	}
	t := &Target{File: driver.FileName(name), First: 1}
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\uFEFF")) {
		t.lines = append(t.lines, strings.TrimRight(line, "\r\n"))
	}
	t.Last = len(t.lines)
	return t, nil
}

// Extras returns what checks must record for every cost of the given files to be known.
func Extras(files []string) finding.Extras {
	return finding.Extras{Notes: true, Generated: true, Tests: slices.ContainsFunc(files, is.TestFileName)}
}
