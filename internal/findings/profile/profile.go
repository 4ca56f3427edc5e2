// Package profile joins pprof profiles with findings.
//
// A profile says where time and memory go, and a finding says why. Loading charges each sample to
// the source lines that caused it, by kind of work. Measuring then gives a finding only the work
// of its own kind on its own lines. Lines are matched by function and by offset from the
// function's first line, as the compiler does for PGO, so paths and edits elsewhere do not matter.
package profile

import "github.com/perflint/perflint/internal/findings/settings"

// A Set is the sum of some profiles. It is safe for concurrent use.
type Set struct {
	files   []*file
	total   values
	tick    float64 // the largest of the files'
	modules []settings.Module
}

// A file is one profile. Each keeps its own lines, because they may come from different commits.
type file struct {
	name   string
	metric metric  // the one that it is mainly about
	tick   float64 // the CPU time of one sample, or 0 if it is unknown
	total  values
	funcs  map[string][]*function // by symbol.key
	traces []trace                // the samples, for telling how much matched
}

// A metric is something that profiles count.
type metric int

const (
	cpuTime metric = iota
	objects
	space
	metrics
)

func (m metric) String() string {
	return [...]string{"CPU time", "allocated objects", "allocated bytes"}[m]
}

// values holds an amount of each metric.
type values [metrics]float64

func (v *values) add(w values) {
	for m := range v {
		v[m] += w[m]
	}
}

// share returns v's part of total in metric m.
func (v values) share(m metric, total values) float64 {
	if total[m] == 0 {
		return 0
	}
	return min(v[m]/total[m], 1)
}

// Load reads CPU, heap and allocs profiles, to be matched with the source of modules. A process
// parses a file again only after it has changed.
func Load(modules []settings.Module, names ...string) (*Set, error) {
	set := &Set{modules: modules}
	for _, name := range names {
		f, err := load(name)
		if err != nil {
			return nil, err
		}
		set.files = append(set.files, f)
		set.total.add(f.total)
		set.tick = max(set.tick, f.tick)
	}
	return set, nil
}

// HasCPU reports whether s holds any CPU time.
func (s *Set) HasCPU() bool { return s.total[cpuTime] > 0 }
