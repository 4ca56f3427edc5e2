package profile

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Match says how much of one profile fits today's source.
type Match struct {
	Name   string // of the profile's file
	metric metric

	// Share counts the samples whose innermost function in the source is still there.
	// Stale counts those where it is gone.
	Share, Stale float64
}

func (m Match) String() string {
	text := fmt.Sprintf("%s of %s matched the source", percent(m.Share), m.metric)
	if m.Stale > 0 {
		text += fmt.Sprintf("; %s is in functions that no longer exist", percent(m.Stale))
	}
	return text
}

// Err returns an error if nothing matched, because silence would then pass for a clean result.
func (m Match) Err() error {
	switch {
	case m.Share > 0:
		return nil
	case m.Stale > 0:
		return fmt.Errorf("profile %s: matches nothing: the functions that it names no longer exist; record it again", m.Name)
	}
	return fmt.Errorf("profile %s: matches nothing: it has no %s in the code being checked", m.Name, m.metric)
}

// presence is what the source has of a function in a profile.
type presence uint8

const (
	unknown presence = iota
	foreign
	gone
	present
)

// Match compares each profile with the packages in the folders that wanted accepts.
func (s *Set) Match(wanted func(dir string) bool) []Match {
	var matches []Match
	for _, f := range s.files {
		known := map[*function]presence{}
		var sums [present + 1]values
		for _, t := range f.traces {
			for _, fn := range t.funcs {
				if known[fn] == unknown {
					known[fn] = s.presence(fn, wanted)
				}
				if known[fn] != foreign {
					sums[known[fn]].add(t.values)
					break
				}
			}
		}
		matches = append(matches, Match{f.name, f.metric, sums[present].share(f.metric, f.total), sums[gone].share(f.metric, f.total)})
	}
	return matches
}

// Check returns an error for the first profile that has nothing of the modules' source. It is much
// quicker than Match.
func (s *Set) Check() error {
	everywhere := func(string) bool { return true }
	for i, f := range s.files {
		if !f.any(func(fn *function) bool { return s.presence(fn, everywhere) == present }) {
			return s.Match(everywhere)[i].Err()
		}
	}
	return nil
}

func (f *file) any(test func(*function) bool) bool {
	for _, funcs := range f.funcs {
		if slices.ContainsFunc(funcs, test) {
			return true
		}
	}
	return false
}

func (s *Set) presence(fn *function, wanted func(dir string) bool) presence {
	if fn.runtime {
		return foreign
	}
	dir := s.dirOf(fn)
	if dir == "" || !wanted(dir) {
		return foreign
	}
	if sourceOf(filepath.Join(dir, path.Base(fn.file))).declares(fn) {
		return present
	}
	entries, err := os.ReadDir(dir) // the function may have moved to another file
	if err != nil || !strings.HasSuffix(fn.file, ".go") {
		return foreign // wrappers and assembly have no declaration to compare with
	}
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".go") && sourceOf(filepath.Join(dir, entry.Name())).declares(fn) {
			return present
		}
	}
	return gone
}

func (s *source) declares(fn *function) bool {
	inMain := fn.pkg == "main" && fn.literal == "" // a literal takes the package of a caller that inlined it
	if s.pkgName == "" || inMain && s.pkgName != "main" {
		return false
	}
	return fn.name == globalName || slices.ContainsFunc(s.decls, func(d *decl) bool {
		return d.name == fn.name || fn.literal != "" && strings.HasSuffix(fn.name, "."+d.name)
	})
}
