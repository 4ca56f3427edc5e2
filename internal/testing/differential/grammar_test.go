package differential

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// A template is a pattern, or one way to fill a hole.
type template struct {
	kind    string // the pattern's rule, or the hole
	name    string // the kind, and what is particular to this template
	text    string
	reserve int // bytes that the fix of a pattern may reserve in vain
}

// A grammar is all that programs are made of.
type grammar struct {
	patterns []template
	fillers  map[string][]template // by hole; the first is plain and the others are awkward
}

var reserves = regexp.MustCompile(`(?m)^Reserves: ((\d+) (KiB|bytes))(?: in (\S+))?$`)

func readGrammar(t *testing.T) grammar {
	g := grammar{fillers: map[string][]template{}}
	for _, filler := range readTemplates(t, filepath.Join("testdata", "surroundings.txt")) {
		g.fillers[filler.kind] = append(g.fillers[filler.kind], filler)
	}
	files, err := filepath.Glob(filepath.Join("testdata", "patterns", "*.txt"))
	must(t, err)
	for _, file := range files {
		g.patterns = append(g.patterns, readTemplates(t, file)...)
	}
	return g
}

func readTemplates(t *testing.T, file string) (all []template) {
	archive, err := txtar.ParseFile(file)
	must(t, err)
	var bytes int
	var rules string
	if m := reserves.FindStringSubmatch(string(archive.Comment)); m != nil {
		page := filepath.Join("..", "..", "..", "passes", strings.TrimSuffix(filepath.Base(file), ".txt"), "doc.md")
		if !strings.Contains(read(t, page), m[1]) {
			t.Fatalf("%s allows a reservation of %s, which %s does not state", file, m[1], page)
		}
		bytes, err = strconv.Atoi(m[2])
		must(t, err)
		if rules = m[4]; m[3] == "KiB" {
			bytes <<= 10
		}
	}
	for _, f := range archive.Files {
		kind, _, _ := strings.Cut(f.Name, " ")
		pattern := template{kind: kind, name: f.Name, text: strings.TrimSpace(string(f.Data))}
		if strings.HasPrefix(kind, rules) {
			pattern.reserve = bytes
		}
		all = append(all, pattern)
	}
	return all
}
