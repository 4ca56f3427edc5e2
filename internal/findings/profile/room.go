package profile

import "github.com/perflint/perflint/internal/findings/finding"

const (
	// stackStart is the most bytes of a slice that the compiler keeps on the stack.
	stackStart = 32
	// fewestHelped is the share of the slices that must need a capacity for it to be reserved.
	fewestHelped = 0.1
	// A reservation may add so much to the bytes of the slices, and to those of the whole benchmark.
	ownWaste, totalWaste = 0.1, 0.02
)

// Capacity returns the first capacity for the slice of f, which has a Room: the largest that saves
// objects in some benchmark and wastes next to no bytes in any. It is 0 if there is none.
func (s *Set) Capacity(f *finding.Finding) (best int64) {
	growths := s.growths(f)
	for _, n := range f.Room.Capacities {
		room, helps, wastes := n*f.Room.Element, false, false
		for b, g := range growths {
			replaced, last := g.upTo(room)
			helps = helps || last >= fewestHelped*g.slices && g.first(f.Room) < room
			wastes = wastes || g.slices*float64(room) > replaced+ownWaste*g.bytes+totalWaste*s.total[b][Bytes]
		}
		if helps && !wastes {
			best = n
		}
	}
	return best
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

// upTo returns the bytes of the steps that a first allocation of so many bytes replaces, and how
// many slices took the last of those.
func (g *growth) upTo(room int64) (bytes, last float64) {
	bytes = g.short * stackStart / 2
	for size, objects := range g.steps {
		// Size classes round up by less than a half.
		if 2*size < 3*room {
			bytes += float64(size) * objects
		}
		if room <= size && 2*size < 3*room {
			last += objects
		}
	}
	return bytes, last
}

// first returns the size of the smallest step. If that is not one of a slice without capacity, some
// other code allocates first, and no reservation here would run: then it is larger than any.
func (g *growth) first(r *finding.Room) int64 {
	const none = 1 << 62
	smallest := int64(none)
	for size := range g.steps {
		smallest = min(smallest, size)
	}
	const tinyBlock = 16 // as which smaller objects are sampled
	startsOnStack := len(r.Exits) > 0 && smallest < 3*stackStart
	if smallest >= 2*r.Element && smallest > tinyBlock && !startsOnStack {
		return none
	}
	return smallest
}
