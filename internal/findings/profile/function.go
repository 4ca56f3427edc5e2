package profile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
)

// A declaration identifies a function of a profile together with its literals and instances.
type declaration struct {
	pkg, name, file string
	itself          bool // without the literals that run after it has returned
}

func (fn *function) declaration() declaration { return declaration{fn.pkg, fn.name, fn.file, false} }

// declarations returns those that the samples of fn count for.
func (fn *function) declarations() []declaration {
	if fn.literal != "" {
		return []declaration{fn.declaration()}
	}
	return []declaration{fn.declaration(), {fn.pkg, fn.name, fn.file, true}}
}

// Literals ends the name of a function of which only the func literals are hot, as the handler is that
// a constructor returns. No method can have this name.
const Literals = ".func"

// sumInclusive returns what each function costs, with all that it calls.
func (f *file) sumInclusive() map[declaration]tally {
	type sum struct {
		tally tally
		last  *trace // a recursive function pays for a sample once
	}
	inclusive, byDeclaration, byFunction := map[declaration]tally{}, map[declaration]*sum{}, map[*function][]*sum{}
	for _, funcs := range f.funcs {
		for _, fn := range funcs {
			for _, d := range fn.declarations() {
				if byDeclaration[d] == nil {
					inclusive[d] = tally{}
					byDeclaration[d] = &sum{tally: inclusive[d]}
				}
				byFunction[fn] = append(byFunction[fn], byDeclaration[d])
			}
		}
	}
	for _, t := range f.traces {
		for _, l := range t.stack {
			for _, s := range byFunction[l.fn] {
				if s.last != t {
					s.last = t
					s.tally.add(t.benchmark, t.values)
				}
			}
		}
	}
	return inclusive
}

// A Source is one benchmark or one profile.
type Source struct {
	Benchmark
	Profile string // the base name of a file, if there is no benchmark
}

// RelativeTo names s for a reader of package pkg.
func (s Source) RelativeTo(pkg string) string {
	if s.Profile != "" {
		return s.Profile
	}
	return s.Benchmark.RelativeTo(pkg)
}

func (f *file) source(b Benchmark) Source {
	if b == (Benchmark{}) {
		return Source{Profile: filepath.Base(f.name)}
	}
	return Source{Benchmark: b}
}

// A Reading is what a function costs in one source, callees included.
type Reading struct {
	Source  Source
	Metric  Metric
	Share   float64
	Samples float64 // of CPU time; 0 for another metric, or if the profile does not say
}

// Hot reports whether r reaches a share, by more than chance.
func (r Reading) Hot(least float64) bool {
	return r.Share >= least && (r.Samples == 0 || r.Samples >= fewestSamples)
}

func (f *file) readings(d declaration) (readings []Reading) {
	cost := f.inclusive()[d]
	for _, b := range cost.benchmarks() {
		for m, amount := range cost[b] {
			r := Reading{Source: f.source(b), Metric: Metric(m), Share: ratio(amount, f.total[b][m])}
			if r.Metric == CPUTime && f.tick > 0 {
				r.Samples = amount / f.tick
			}
			if amount > 0 {
				readings = append(readings, r)
			}
		}
	}
	return readings
}

// Hottest returns the largest reading that makes a function hot. The function is declared in file.
func (s *Set) Hottest(fn finding.Func, file string) (hottest Reading, ok bool) {
	at := region{fn: fn, file: file}
	for _, f := range s.files {
		for _, part := range f.funcs[key(fn.Name)] {
			if !s.isPartOf(part, at) {
				continue
			}
			for _, r := range f.readings(part.declaration()) {
				if r.Hot(s.Min) && r.Share > hottest.Share {
					hottest = r
				}
			}
		}
	}
	return hottest, hottest.Share > 0
}

// Readings returns all readings of the modules' functions, tests aside. The keys have no lines,
// and may end in Literals.
func (s *Set) Readings() map[finding.Func][]Reading {
	all, homeOf := map[finding.Func][]Reading{}, s.homeFinder()
	hotItself, hasLiterals := map[finding.Func]bool{}, map[finding.Func]bool{}
	for _, f := range s.files {
		seen := map[declaration]bool{}
		for _, funcs := range f.funcs {
			for _, fn := range funcs {
				h := homeOf(fn)
				named := h.presence == present && h.decl.name != ""
				if !named || h.isTest() {
					continue
				}
				id, d := finding.Func{Package: s.importPath(filepath.Dir(h.file)), Name: h.decl.name}, fn.declaration()
				hasLiterals[id] = hasLiterals[id] || fn.literal != ""
				if !seen[d] {
					seen[d], all[id] = true, append(all[id], f.readings(d)...)
					d.itself = true
					hotItself[id] = hotItself[id] || slices.ContainsFunc(f.readings(d), func(r Reading) bool { return r.Hot(s.Min) })
				}
			}
		}
	}
	for id := range hasLiterals {
		if hasLiterals[id] && !hotItself[id] {
			all[finding.Func{Package: id.Package, Name: id.Name + Literals}] = all[id]
			delete(all, id)
		}
	}
	return all
}

// Sources returns the benchmarks and profiles of s, each with its count of CPU samples.
func (s *Set) Sources() map[Source]float64 {
	sources := map[Source]float64{}
	for _, f := range s.files {
		for b, total := range f.total {
			samples := 0.0
			if f.tick > 0 {
				samples = total[CPUTime] / f.tick
			}
			sources[f.source(b)] += samples
		}
	}
	return sources
}

// importPath returns the path of the package in a folder of the modules.
func (s *Set) importPath(dir string) (path string) {
	nearest := ""
	for _, m := range s.modules {
		below, inside := strings.CutPrefix(dir, m.Dir)
		inside = inside && (below == "" || os.IsPathSeparator(below[0]))
		if inside && len(m.Dir) > len(nearest) {
			nearest, path = m.Dir, m.Path+filepath.ToSlash(below)
		}
	}
	return strings.TrimPrefix(path, "std/")
}
