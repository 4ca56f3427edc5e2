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
	wasted  int // the same if the program fails, and then in an object of their own
}

// A grammar is all that programs are made of.
type grammar struct {
	patterns []template
	fillers  map[string][]template // by hole; the first is plain and the others are awkward
}

var reserves = regexp.MustCompile(`(?m)^Reserves( on failure)?: ((\d+) (KiB|bytes))(?: in (.+))?$`)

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
	for _, f := range archive.Files {
		kind, _, _ := strings.Cut(f.Name, " ")
		all = append(all, template{kind: kind, name: f.Name, text: strings.TrimSpace(string(f.Data))})
	}
	for _, m := range reserves.FindAllStringSubmatch(string(archive.Comment), -1) {
		onFailure, size, selected := m[1] != "", m[2], m[5]
		page := filepath.Join("..", "..", "..", "passes", strings.TrimSuffix(filepath.Base(file), ".txt"), "doc.md")
		if !strings.Contains(strings.Join(strings.Fields(read(t, page)), " "), size) {
			t.Fatalf("%s allows a reservation of %s, which %s does not state", file, size, page)
		}
		bytes, err := strconv.Atoi(m[3])
		if must(t, err); m[4] == "KiB" {
			bytes <<= 10
		}
		for i := range all {
			if pattern := &all[i]; onFailure && strings.Contains(pattern.name, selected) {
				pattern.wasted = bytes
			} else if strings.Contains(pattern.name, selected) {
				pattern.reserve = bytes
			}
		}
	}
	return all
}
