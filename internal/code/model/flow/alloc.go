package flow

// A Kind classifies allocations.
type Kind uint8

const (
	Variable    Kind = iota
	Closure          // a func literal
	MethodValue      // x.M
	RangeBody        // the body of a range-over-func loop
	Wrapper          // binds the arguments of go or defer
	Box              // a conversion to an interface
	Literal          // &T{}, a slice or map literal, new or make
	Variadic         // the slice of a variadic call
	Text             // a string conversion or concatenation
	Growth           // append
	Insertion        // a store into a map
	Goroutine
	Postponed // the record of a call that is deferred in a loop, or the list of them
	Recovery  // a call of recover, which makes a normal path of any panic and of what that allocates

	// The rest are not sites, but calls.

	Dynamic  // of an interface method or a func value
	External // of a function that has no Go body
)

// A Condition says what decides whether code allocates when it runs.
type Condition uint8

const (
	Unconditional Condition = iota
	NotSmall                // the bits of a boxed value are 256 or more
	NoRoom                  // a slice or a map is full
	TooLong                 // the value outgrows the stack's buffer for it
	ManyEntries             // a map is made for more entries than the stack holds
	NoSpareRecord           // the runtime's pool of defer records is empty
	TypeArgument            // the code is generic
	Branch                  // a callee takes one of its paths

	// The model cannot tell for the rest.

	MayEscape
	MayBeStatic // the linker may lay out the value of a package-level variable
	UnknownCode
)

// Known reports whether the model knows the condition, and only the run time decides.
func (c Condition) Known() bool { return c < MayEscape }

// An Ending says how every path from some code ends its function.
type Ending uint8

const (
	Returns Ending = iota // some path may return normally
	Fails                 // with an error that is not nil, or as Exits
	Exits                 // with a panic or an exit
)

// A When says when a site or a call runs.
type When struct {
	Ending   Ending // is certain, unlike Cold
	Cold     bool
	Always   bool // on every normal call of the function
	Optional bool // it is in a callee, which does not always run it
	// Branches counts the functions, itself and inlined ones, in which it lies in the body of an if or a case.
	// The code after an early return does not.
	Branches uint8
}

// Within returns when the code of a callee runs, in terms of the function that makes the call.
func (w When) Within(call *Call) When {
	if w.Ending == Fails {
		w.Ending = call.OnFailure
	}
	return When{max(w.Ending, call.Ending), w.Cold || call.Cold, w.Always && call.Always, !w.Always || call.Optional, w.Branches + call.Branches}
}

// An Alloc describes an allocation inside a function, without positions, so that moving code does
// not change what importers see.
type Alloc struct {
	Kind      Kind
	Sure      bool // it allocates for all but a few values, such as small integers and empty strings
	Condition Condition
	When
	Label   string
	Generic int      // as in Site
	Chain   []string // the calls that lead to it, outermost first
}

// Unseen reports whether the kind is a call of code that the model cannot read.
func (k Kind) Unseen() bool { return k == Dynamic || k == External }
