package driver

import (
	"container/list"
	"sync"
)

// maxOpenBytes bounds the memory of the lazy packages that are kept open for further questions.
const maxOpenBytes = 96 << 20

// openUnits holds the units of lazy packages. One that is closed only costs time to open again.
type openUnits struct {
	mu     sync.Mutex
	byNode map[*node]*openUnit
	idle   list.List // of the open *openUnit that no one is using, the last used first
	size   int       // of those
}

type openUnit struct {
	using sync.Mutex // is taken for an importer before its imports, so there is no cycle
	unit  *unit
	idle  *list.Element
}

// use calls work with the unit of n, for it alone, and reports whether that could be opened.
func (o *openUnits) use(n *node, open func(*node) *unit, work func(*unit)) bool {
	slot := o.slotOf(n)
	slot.using.Lock()
	defer slot.using.Unlock()
	o.mu.Lock()
	u := o.take(slot)
	o.mu.Unlock()
	if u == nil {
		if u = open(n); u == nil {
			return false
		}
	}
	work(u)
	o.mu.Lock()
	slot.unit, slot.idle, o.size = u, o.idle.PushFront(slot), o.size+u.skeleton.Size()
	o.mu.Unlock()
	o.shrink(maxOpenBytes)
	return true
}

func (o *openUnits) slotOf(n *node) *openUnit {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.byNode == nil {
		o.byNode = map[*node]*openUnit{}
	}
	if o.byNode[n] == nil {
		o.byNode[n] = new(openUnit)
	}
	return o.byNode[n]
}

// take empties a slot, and returns its unit or nil.
func (o *openUnits) take(slot *openUnit) *unit {
	u := slot.unit
	if u != nil {
		o.idle.Remove(slot.idle)
		slot.unit, slot.idle, o.size = nil, nil, o.size-u.skeleton.Size()
	}
	return u
}

// shrink closes the units that were not used for longest, until the rest fit in so many bytes.
func (o *openUnits) shrink(bytes int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.size > bytes {
		o.take(o.idle.Back().Value.(*openUnit))
	}
}
