package finding

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Capacity stands for a number in the fix of a Room.
const Capacity = "perflintCapacity"

// StackRoom is the most bytes that a fix puts on the stack for one slice.
const StackRoom = 512

// A Room is a fix that gives a growing slice or builder a first capacity, and lacks only the number. Source
// does not tell how long a slice usually gets, and the sizes in a heap profile do.
type Room struct {
	Fix        *Fix    // with Capacity in its text
	Element    int64   // the size of one, in bytes
	Capacities []int64 // to choose from, ascending

	// Exits are where the slice leaves its function. The compiler may keep a short one on the stack
	// until then, and allocate it there.
	Exits []Span

	Elements int64 // set by Reserve
}

// Reserve completes the Room of f with a capacity, and makes it the fix of f. For 0 there is no fix.
func (f *Finding) Reserve(elements int64) {
	f.Room, f.Fix = new(*f.Room), nil
	if f.Room.Elements = elements; elements == 0 {
		return
	}
	f.Remedy = Proven(fmt.Sprintf("give it a capacity of %d when it first grows", elements), Obscure)
	f.Fix = &Fix{Message: f.Room.Fix.Message, Edits: slices.Clone(f.Room.Fix.Edits)}
	for i, e := range f.Fix.Edits {
		f.Fix.Edits[i].New = f.Room.Complete(e.New)
	}
}

// Complete returns text with the capacity that was reserved in place of Capacity.
func (r *Room) Complete(text string) string {
	return strings.ReplaceAll(text, Capacity, strconv.FormatInt(r.Elements, 10))
}
