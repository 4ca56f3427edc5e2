package flow

import (
	"go/types"

	"github.com/perflint/perflint/internal/code/model/inline"
	"github.com/perflint/perflint/internal/code/model/live"
)

// A Func is what callers know of a function.
type Func struct {
	Name      string          // as users write it: "bytes.Buffer.Write"
	Object    *types.Func     // nil if it is known only from the Body of an imported function
	Workspace bool            // the user can edit it
	Cost      int             // of inlining it
	Obstacle  inline.Obstacle // to inlining it at any cost
	Leaks     []Leak
	Body      *Body // set if it can be inlined and that may change a caller's answers
	Vague     bool  // its Body matters but is missing, so what becomes of arguments and results is unknown

	LastResult live.Result // if it is inlined

	UintptrTo ID // where a pointer goes that a call converts to uintptr to pass it, as to a system call

	Overhead *Alloc // a closure, variable or box that every normal call allocates; only in the workspace
	// First stands for all that a call may allocate: it is the surest allocation on the most normal
	// path. Nil proves that there is none, except on the way to a panic, in Boxes and in Callbacks.
	First *Alloc
	// Boxes is like First for each type parameter that it boxes. The caller knows the type arguments.
	Boxes []Alloc
	// Sites counts the allocations outside cold paths, once for each chain of calls that leads to one.
	Sites int64
	// Usual counts those of Sites that are sure, and in no branch on their chain. In a large program nearly
	// any edit changes Sites, but few change this.
	Usual int64
	// Temporary says that it makes something at a usual site and then appends, so room in the slice does not save that.
	Temporary bool
	// Callbacks has a bit for each parameter that it calls. The caller knows best what that allocates.
	Callbacks     uint64
	WarmCallbacks uint64 // those that it calls outside cold paths
	// Holds is as in Body. Then First is right only for type arguments that fit the stack.
	Holds bool

	// Prepare, if set, fills in Cost, Body and LastResult on first use.
	Prepare func()
}

// Prepared makes sure that Cost, Body and LastResult are set.
func (f *Func) Prepared() {
	if prepare := f.Prepare; prepare != nil {
		f.Prepare = nil
		prepare()
	}
}

// A Leak says that a parameter, dereferenced Derefs times, reaches an outside cell or a result.
type Leak struct {
	Param  int
	To     ID // an outside cell, or firstCell plus the index of a result
	Derefs int8
	Move   Move // Passed; or PassedIndirect, PassedToIO or Started, if that is how it reaches the heap
}

// IsResult reports whether the leak is to a result.
func (l Leak) IsResult() bool { return l.To >= firstCell }

// Retains reports whether the pointer in a parameter can reach the heap or a result.
func (f *Func) Retains(param int) Answer { return f.leaks(param, true) }

// Keeps reports whether the pointer in a parameter can reach the heap, whatever becomes of the results.
func (f *Func) Keeps(param int) Answer { return f.leaks(param, false) }

func (f *Func) leaks(param int, orToResult bool) Answer {
	answer := No
	if f.Vague {
		answer = Unknown
	}
	for _, leak := range f.Leaks {
		switch {
		case leak.Param != param || leak.Derefs > 0:
		case leak.To == Heap || orToResult && leak.IsResult():
			return Yes
		case leak.To == Unsure:
			answer = Unknown
		}
	}
	return answer
}

// OnlyReturns reports whether the pointer in a parameter reaches a result, and not the heap.
func (f *Func) OnlyReturns(param int) (returned bool) {
	for _, leak := range f.Leaks {
		if leak.Param != param || leak.Derefs > 0 {
			continue
		}
		if leak.To == Heap || leak.To == Unsure {
			return false
		}
		returned = returned || leak.To >= firstCell
	}
	return returned && !f.Vague
}
