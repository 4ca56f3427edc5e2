package profile

import "github.com/perflint/perflint/internal/findings/finding"

const (
	// stackStart is the most bytes of a slice that the compiler keeps on the stack.
	stackStart = 32
	// fewestHelped is the share of the slices that a larger capacity must spare a step for it to be reserved.
	fewestHelped = 0.1
	// A reservation may add so much to the bytes of the slices, and to those of the whole benchmark.
	ownWaste, totalWaste = 0.1, 0.05
)

// Capacity returns the first capacity for the slice or builder of f, which has a Room: the largest that
// saves more objects in some benchmark, and wastes few bytes in any. It is 0 if there is none.
func (s *Set) Capacity(f *finding.Finding) (best int64) {
	growths := s.growths(f)
	for _, n := range f.Room.Capacities {
		helps, wastes := false, false
		for b, g := range growths {
			objects, bytes := g.within(n, f.Room)
			already, _ := g.within(best, f.Room)
			helps = helps || g.startsEmpty(f.Room) && objects-max(already, g.slices) >= fewestHelped*g.slices
			wastes = wastes || g.slices*float64(n*f.Room.Element) > bytes+ownWaste*g.bytes+totalWaste*s.total[b][Bytes]
		}
		if helps && !wastes {
			best = n
		}
	}
	return best
}

// Outgrows reports whether nearly all the objects of f are too large for the room that a fix has on the stack.
func (s *Set) Outgrows(f *finding.Finding) bool {
	var small, all float64
	for t := range s.charged(f) {
		if all += t.values[Objects]; t.size <= finding.StackRoom {
			small += t.values[Objects]
		}
	}
	return small < fewestHelped*all
}

// AllocatesOnce reports whether the heap profiles show that the slice, map or builder of f hardly
// ever grows: it has no objects, or in each benchmark nearly all have one size. Other profiles have
// too few samples to tell the latter.
func (s *Set) AllocatesOnce(f *finding.Finding) bool {
	if s.total.sum(Objects) == 0 {
		return false
	}
	var objects float64
	for t := range s.charged(f) {
		objects += t.values[Objects]
	}
	growths := s.growths(f)
	for b, g := range growths {
		var all, commonest float64
		for _, count := range g.steps {
			all, commonest = all+count, max(commonest, count)
		}
		if b == (Benchmark{}) || all-commonest >= fewestHelped*commonest {
			return false
		}
	}
	return objects == 0 || len(growths) > 0
}

// A growth is what the appends to one slice allocated in one benchmark.
type growth struct {
	steps  map[int64]float64 // objects by size
	short  float64           // slices that were allocated only at an exit
	slices float64
	bytes  float64
}

func (s *Set) growths(f *finding.Finding) map[Benchmark]*growth {
	growths := map[Benchmark]*growth{}
	appends := s.charged(f)
	for t := range appends {
		if t.size == 0 {
			continue // a sample of CPU time
		}
		if growths[t.benchmark] == nil {
			growths[t.benchmark] = &growth{steps: map[int64]float64{}}
		}
		g := growths[t.benchmark]
		g.steps[t.size] += t.values[Objects]
		g.bytes += t.values[Bytes]
		g.slices = max(g.slices, g.steps[t.size]) // each takes the first step, and some the others
	}
	if f.Room == nil {
		return growths
	}
	withExits := *f
	withExits.Also = f.Room.Exits
	for t := range s.charged(&withExits) {
		if _, isAppend := appends[t]; isAppend || t.size == 0 || t.size > stackStart {
			continue
		}
		if growths[t.benchmark] == nil {
			growths[t.benchmark] = &growth{}
		}
		growths[t.benchmark].slices += t.values[Objects]
		growths[t.benchmark].short += t.values[Objects]
	}
	return growths
}

// within returns the objects and bytes of the steps that a first capacity of n elements replaces.
func (g *growth) within(n int64, r *finding.Room) (objects, bytes float64) {
	// A size class has no room for one more element. Past 512 bytes it may include a header.
	const withHeader, header = 512, 8
	limit := (n + 1) * r.Element
	if limit > withHeader {
		limit += header
	}
	objects, bytes = g.short, g.short*stackStart/2
	for size, count := range g.steps {
		if size < limit {
			objects, bytes = objects+count, bytes+float64(size)*count
		}
	}
	return objects, bytes
}

// startsEmpty reports whether the smallest step is one that follows no capacity. If not, other code
// allocates first or the first text is long, and no reservation here would run.
func (g *growth) startsEmpty(r *finding.Room) bool {
	limit := max(2*r.Element, stackStart+1)
	if len(r.Exits) > 0 {
		limit = 3 * stackStart
	}
	for size := range g.steps {
		if size < limit {
			return true
		}
	}
	return false
}
