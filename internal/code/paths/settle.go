package paths

import (
	"go/types"
	"slices"
)

// A derivation finds the traits of a function or variable of this package.
type derivation struct {
	obj    types.Object
	derive func() Traits
	cycle  int            // once it has begun, 1 + the first position among the unsettled that it reaches
	asked  []types.Object // for their traits
}

// A solver settles traits so that they do not depend on which are asked for first. Functions that
// call each other first get their traits as if the others had none, and then learn from each other.
type solver struct {
	traits    map[types.Object]Traits
	pending   map[types.Object]*derivation
	unsettled []*derivation // in progress, or on a cycle with one that is
	current   *derivation
	known     map[types.Object]bool // while a cycle is revised, what its members have asked for
}

func (s *solver) add(obj types.Object, derive func() Traits) {
	s.pending[obj] = &derivation{obj: obj, derive: derive}
}

// get changes nothing once all traits are settled.
func (s *solver) get(obj types.Object) Traits {
	asker := s.current
	switch {
	case s.known != nil && (!s.known[obj] || obj == asker.obj):
		return Traits{}
	case s.known != nil:
		return s.traits[obj]
	case asker != nil:
		asker.asked = append(asker.asked, obj)
	}
	if d := s.pending[obj]; d != nil && d.cycle == 0 {
		s.settle(d)
	}
	if d := s.pending[obj]; d != nil {
		asker.cycle = min(asker.cycle, d.cycle)
		return Traits{}
	}
	return s.traits[obj]
}

func (s *solver) settle(d *derivation) {
	start := len(s.unsettled)
	d.cycle, s.unsettled = start+1, append(s.unsettled, d)
	if s.set(d.obj, s.derive(d)); d.cycle <= start {
		return
	}
	group := s.unsettled[start:]
	if len(group) > 1 {
		s.revise(group)
	}
	for _, member := range group {
		delete(s.pending, member.obj)
	}
	s.unsettled = s.unsettled[:start]
}

// revise passes traits along a few calls of a cycle.
func (s *solver) revise(group []*derivation) {
	const rounds = 4
	s.known = map[types.Object]bool{}
	for _, member := range group {
		for _, obj := range member.asked {
			s.known[obj] = true
		}
	}
	for range rounds {
		var before, after []Traits
		for _, member := range group {
			before, after = append(before, s.traits[member.obj]), append(after, s.derive(member))
		}
		if slices.Equal(before, after) {
			break
		}
		for i, member := range group {
			s.set(member.obj, after[i])
		}
	}
	s.known = nil
}

func (s *solver) derive(d *derivation) Traits {
	defer func(asker *derivation) { s.current = asker }(s.current)
	s.current = d
	return d.derive()
}

func (s *solver) set(obj types.Object, traits Traits) {
	if s.traits[obj] = traits; traits == (Traits{}) {
		delete(s.traits, obj)
	}
}
