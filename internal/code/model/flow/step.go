package flow

import "go/ast"

// A Step is the reason for an edge.
type Step struct {
	Move Move
	Node ast.Node
}

// A Move is something that a program does with a pointer.
type Move uint8

const (
	Assigned Move = iota // to a local variable
	Enclosed             // in a literal, an interface value or a temporary
	Returned
	Captured
	Passed          // to a known function
	PassedIndirect  // to an interface method or a func value, at once or by the callee
	PassedToIO      // like PassedIndirect, but only as the buffer of readers and writers, which must not retain it
	StoredGlobal    // in a package-level variable
	StoredIndirect  // through a pointer or in a slice
	StoredInMap     // as a key or a value
	Appended        // or copied, to a slice
	Sent            // on a channel
	Panicked        // with
	Started         // by a go statement, at once or in the callee
	Deferred        // in a loop
	TooLarge        // for the stack
	OutlivesLoop    // ends a trace: the cell reached is declared outside the loop
	OutlivesClosure // ends a trace: the cell reached is declared outside the literal
)

// Keeps reports whether the move shows that the program means to hold on to what is pointed to.
func (m Move) Keeps() bool {
	switch m {
	case Returned, StoredGlobal, StoredIndirect, StoredInMap, Appended, Sent, OutlivesLoop, OutlivesClosure:
		return true
	}
	return false
}
