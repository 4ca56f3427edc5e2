// Package profile joins pprof profiles with findings.
//
// A profile says where time and memory go, and a finding says why. Loading charges each sample to
// the source lines that caused it, by kind of work. Measuring then gives a finding only the work
// of its own kind on its own lines. Lines are matched by function and by offset from the
// function's first line, as the compiler does for PGO, so paths and edits elsewhere do not matter.
package profile

import (
	"sync"

	"github.com/perflint/perflint/internal/support/modtree"
)

// A Set is the sum of some profiles. It is safe for concurrent use.
type Set struct {
	// Min is the share from which code is hot: of the CPU time, or of what the modules' own code
	// allocates, in any one benchmark or in the sum of the other profiles.
	Min float64

	files   []*file
	total   tally
	tick    float64 // the largest of the files'
	modules []modtree.Module
	owners  func() []*ownership // of each file
	base    func() tally        // what Min is a share of
}

// A file is one profile. Each keeps its own lines, because they may come from different commits.
type file struct {
	name   string
	metric Metric  // the one that it is mainly about
	tick   float64 // the CPU time of one sample, or 0 if it is unknown
	total  tally
	funcs  map[string][]*function // by symbol.key
	traces []*trace

	inclusive  func() map[declaration]tally
	ownerships sync.Map // by the modules that they are for
}

// Load reads CPU, heap and allocs profiles, to be matched with the source of modules. A process
// parses a file again only after it has changed.
func Load(modules []modtree.Module, names ...string) (*Set, error) {
	set := &Set{modules: modules, total: tally{}}
	for _, name := range names {
		f, err := load(name)
		if err != nil {
			return nil, err
		}
		set.files = append(set.files, f)
		set.total.merge(f.total)
		set.tick = max(set.tick, f.tick)
	}
	set.owners, set.base = sync.OnceValue(set.findOwners), sync.OnceValue(set.findBase)
	return set, nil
}

// Has reports whether s holds any of a metric.
func (s *Set) Has(m Metric) bool { return s.total.sum(m) > 0 }

// IsEmpty reports whether s has no samples at all.
func (s *Set) IsEmpty() bool { return len(s.total) == 0 }
