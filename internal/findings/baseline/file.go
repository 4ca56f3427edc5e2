package baseline

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/filecache"
	"github.com/perflint/perflint/internal/support/linefile"
)

var format = linefile.Format{Name: "baseline", Signature: "perflint baseline", Version: "v1"}

const legend = "# Accepted findings, one a line: package, function, rule, heat, subject.\n" +
	"# To update this file, run perflint -write-baseline=FILE ./...\n"

var heats = []string{finding.Cold: "cold", finding.Warm: "warm", finding.Hot: "hot"}

// A Baseline holds entries by ID.Package. Identical costs have an entry each, because two
// branches that change a count would conflict, or merge to a wrong one.
type Baseline map[string][]Entry

func (b Baseline) add(e Entry) { b[e.Package] = append(b[e.Package], e) }

// Of returns the entries of the package with the given import path.
func (b Baseline) Of(pkgPath string) []Entry { return b[PackageKey(pkgPath)] }

// Update returns a copy of b with entries added and removed.
func (b Baseline) Update(added, removed []Entry) Baseline {
	all := slices.Concat(slices.Collect(maps.Values(b))...)
	updated := Baseline{}
	for _, e := range append(Subtract(all, removed), added...) {
		updated.add(e)
	}
	return updated
}

// Len counts the entries.
func (b Baseline) Len() int {
	n := 0
	for _, entries := range b {
		n += len(entries)
	}
	return n
}

var files = filecache.New(256<<20, parse)

// Load returns what a file holds now. The result is shared, so do not change it.
func Load(name string) (Baseline, error) { return files.Load(name) }

// parse reads the content of the named file. Entries may be in any order.
func parse(name string, content []byte) (Baseline, error) {
	b := Baseline{}
	err := format.Parse(name, content, func(line string) error {
		e, err := parseEntry(line)
		b.add(e)
		return err
	})
	if err != nil {
		return nil, err
	}
	return b, nil
}

func parseEntry(line string) (Entry, error) {
	if strings.Contains(line, "  ") || strings.Contains(line, "\t") {
		line = strings.Join(strings.Fields(line), " ")
	}
	var fields [4]string
	for i := range fields {
		fields[i], line, _ = strings.Cut(line, " ")
	}
	heat := slices.Index(heats, fields[3])
	if heat < 0 || !strings.Contains(fields[2], "/") {
		return Entry{}, errors.New("malformed entry; want PACKAGE FUNCTION CHECK/RULE hot|warm|cold SUBJECT")
	}
	return Entry{ID{fields[0], fields[1], finding.Rule(fields[2]), line}, finding.Level(heat)}, nil
}

// Format returns the content of the file.
func (b Baseline) Format() []byte {
	var lines []string
	for _, entries := range b {
		for _, e := range entries {
			line := strings.Join([]string{e.Package, e.Func, string(e.Rule), heats[e.Heat], e.Subject}, " ")
			lines = append(lines, strings.TrimSuffix(line, " ")+"\n")
		}
	}
	slices.Sort(lines)
	return []byte(format.Header() + legend + strings.Join(lines, ""))
}

// Subtract returns a without one entry for each of b.
func Subtract(a, b []Entry) []Entry {
	counts := map[Entry]int{}
	for _, e := range b {
		counts[e]++
	}
	return slices.DeleteFunc(slices.Clone(a), func(e Entry) bool {
		counts[e]--
		return counts[e] >= 0
	})
}
