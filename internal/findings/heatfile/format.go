package heatfile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/profile"
	"github.com/perflint/perflint/internal/support/linefile"
)

var format = linefile.Format{Name: "heat file", Signature: "perflint heat", Version: "v1"}

const legend = "# Hot functions, one a line: package, function, share with callees, of what, and in which benchmark or profile.\n" +
	"# To update this file, run perflint -bench=. -write-heat=FILE ./...\n"

var metricNames = []string{profile.CPUTime: "time", profile.Objects: "objects", profile.Bytes: "bytes"}

// Parse reads the content of the named file. Entries may be in any order, and may repeat.
func Parse(name string, content []byte) (File, error) {
	if len(bytes.TrimPrefix(content, []byte("\uFEFF"))) == 0 { // it would turn the guard off unseen
		return nil, absentError{name, "is empty"}
	}
	f := File{}
	if err := format.Parse(name, content, func(line string) error { return f.parseEntry(strings.Fields(line)) }); err != nil {
		return nil, err
	}
	return f, nil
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
	return []byte(format.Header() + legend + strings.Join(f.lines(), ""))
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
