package flow

// A Func is what callers know of a function.
type Func struct {
	Name      string // as users write it: "bytes.Buffer.Write"
	Workspace bool   // the user can edit it
	Cost      int    // of inlining it
	Leaks     []Leak
	Body      *Body // set if it can be inlined and that may change a caller's answers
	Vague     bool  // its Body matters but is missing, so what becomes of arguments and results is unknown

	UintptrTo ID // where a pointer goes that a call converts to uintptr to pass it, as to a system call

	Overhead *Alloc // a closure, variable or box that every normal call allocates; only in the workspace
	First    *Alloc // any allocation outside cold paths; nil proves that there is none

	// Prepare, if set, fills in Cost and Body on first use.
	Prepare func()
}

func (f *Func) prepare() {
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
	Move   Move // Passed; or PassedIndirect or Started, if that is how it reaches the heap
}

// Retains reports whether the pointer in a parameter can reach the heap or a result.
func (f *Func) Retains(param int) Answer {
	answer := No
	if f.Vague {
		answer = Unknown
	}
	for _, leak := range f.Leaks {
		switch {
		case leak.Param != param || leak.Derefs > 0:
		case leak.To == Heap || leak.To >= firstCell:
			return Yes
		case leak.To == Unsure:
			answer = Unknown
		}
	}
	return answer
}

// An Alloc describes an allocation inside a function, without positions, so that moving code does
// not change what importers see.
type Alloc struct {
	Kind    Kind
	Sure    bool // otherwise it depends on sizes at run time or on an unknown callee
	Label   string
	Generic int      // as in Site
	Chain   []string // the calls that lead to it, outermost first
}
