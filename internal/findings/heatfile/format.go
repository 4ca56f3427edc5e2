package heatfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/profile"
)

const (
	signature = "perflint heat "
	version   = "v1"
	legend    = "# Hot functions, one a line: package, function, share with callees, of what, and in which benchmark or profile.\n" +
		"# To update this file, run perflint -bench=. -write-heat=FILE ./...\n"
)

var metricNames = []string{profile.CPUTime: "time", profile.Objects: "objects", profile.Bytes: "bytes"}

// Parse reads the content of the named file. Entries may be in any order, and may repeat.
func Parse(name string, content []byte) (File, error) {
	if len(content) == 0 { // it would turn the guard off unseen
		return nil, absentError{name, "is empty"}
	}
	f, versioned, number := File{}, false, 0
	for line := range strings.Lines(strings.TrimPrefix(string(content), "\uFEFF")) {
		number++
		line = strings.TrimSpace(line)
		var err error
		switch {
		case strings.Contains(line, "\x00") || !utf8.ValidString(line):
			err = errors.New("not UTF-8 text; save the file as UTF-8")
		case strings.Contains(line, "\r"):
			err = errors.New("lines end in CR alone; save the file with LF or CRLF")
		case line == "" || line[0] == '#':
		case strings.Contains(line, "\x1b"):
			err = errors.New("the line holds a terminal's escape code")
		case isConflictMarker(line):
			err = errors.New("unresolved merge conflict; delete the markers and keep the entries of both sides")
		case !versioned || line == signature+version: // as when two files are joined
			versioned, err = true, checkVersion(line)
		default:
			err = f.parseEntry(strings.Fields(line))
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
	}
	if !versioned {
		return nil, fmt.Errorf("%s:1: %w", name, checkVersion(""))
	}
	return f, nil
}

func isConflictMarker(line string) bool {
	return slices.Contains([]string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"}, line[:min(len(line), 7)])
}

func checkVersion(line string) error {
	found, ok := strings.CutPrefix(strings.Join(strings.Fields(line), " "), signature)
	switch {
	case !ok:
		return fmt.Errorf("not a heat file: want %q as the first line", signature+version)
	case found != version:
		return fmt.Errorf("heat file format %.20q is unknown; this perflint reads %s, so a newer one may be needed", found, version)
	}
	return nil
}

var errMalformed = errors.New(`malformed entry; want PACKAGE FUNCTION SHARE% time|objects|bytes, then "BENCHMARK", "BENCHMARK in PACKAGE" or "profile NAME"`)

func (f File) parseEntry(fields []string) error {
	if len(fields) < 5 {
		return errMalformed
	}
	fn := Func{fields[0], baseline.FuncKey(fields[1])}
	digits, isPercentage := strings.CutSuffix(fields[2], "%")
	percent, err := strconv.ParseFloat(digits, 64)
	if inRange := 0 <= percent && percent <= 100; !isPercentage || err != nil || !inRange {
		return fmt.Errorf("want a share from 0%% to 100%%, not %.20q", fields[2])
	}
	metric := slices.Index(metricNames, fields[3])
	if metric < 0 {
		return fmt.Errorf("want time, objects or bytes, not %.20q", fields[3])
	}
	e := Entry{Metric: profile.Metric(metric), Share: percent / 100}
	switch source := fields[4:]; {
	case source[0] == "profile" && len(source) > 1:
		e.Source.Profile = strings.Join(source[1:], " ")
	case !strings.HasPrefix(source[0], "Benchmark"):
		return errMalformed
	case len(source) == 1:
		e.Source.Package, e.Source.Name = fn.Package, source[0]
	case len(source) == 3 && source[1] == "in":
		e.Source.Package, e.Source.Name = source[2], source[0]
	default:
		return errMalformed
	}
	if !slices.Contains(f[fn], e) {
		f[fn] = append(f[fn], e)
	}
	return nil
}

// Format returns the content of the file.
func (f File) Format() []byte {
	return []byte(signature + version + "\n" + legend + strings.Join(f.lines(), ""))
}

// lines returns the entries as text, sorted.
func (f File) lines() []string {
	var lines []string
	for fn, entries := range f {
		for _, e := range entries {
			source := e.Source.Name
			if e.Source.Profile != "" {
				source = "profile " + e.Source.Profile
			} else if e.Source.Package != fn.Package {
				source += " in " + e.Source.Package
			}
			lines = append(lines, fmt.Sprintf("%s %s %.3g%% %s %s\n", fn.Package, fn.Name, 100*e.Share, metricNames[e.Metric], source))
		}
	}
	slices.Sort(lines)
	return lines
}

// Missing counts the lines of f that other lacks.
func (f File) Missing(other File) int {
	kept := other.lines()
	return len(slices.DeleteFunc(f.lines(), func(line string) bool {
		_, found := slices.BinarySearch(kept, line)
		return found
	}))
}
