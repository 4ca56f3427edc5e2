package finding

// An Alloc describes the allocation that a note is about. But for Grows it holds no names of
// variables and no positions, so it stays the same when code is renamed or moved.
type Alloc struct {
	Kind      AllocKind
	Certainty Certainty
	Condition string // "when the slice has no room"; empty if it is Sure
	Type      string // of the object, the boxed value or what grows; of the callee, if that is a func value
	// Result is the underlying type of the value that it allocates for, where Type does not tell. For a
	// call that is the buffer that it grows, or else a result that can refer to new memory.
	Result string
	Size   Amount // in bytes
	Bypass Bypass
	// Stage is 0 unless the function returns a func literal, as one that makes a handler does. Then it is
	// 1 outside the returned literals, and one more for each that holds the site.
	Stage int

	Odds Odds
	// Inlined says that it stays on the stack in all the callers that inline its function, which is not exported.
	Inlined bool

	Grows    string // names what grows, but only within one version of the code
	Reserved bool   // what grows was given a capacity by make or Grow, or is a buffer that is reused
	Reserves bool   // it is the call of Grow that makes the array of an Own builder
	Buffer   Buffer // what grows, or the builder that a call is given to write to

	// The rest describes a call.

	Callee    Func // without lines; empty for a func value
	OwnCallee bool // it is in one of the user's modules
	// Sites counts the allocations that the callee reaches outside its cold paths, once for each chain
	// of calls, so that extracting a helper does not change it. Unknown callees do not count.
	Sites int64
	Usual int64 // those of Sites that are sure to allocate, and in no branch of the callee or its own callees
	Cold  bool  // the callee allocates only when it fails, or on another of its cold paths
	Pool  PoolUse
	// Temporary says that the callee allocates before it appends, as big.Int.Append does for its digits.
	Temporary bool
}

// Odds say whether code allocates in the usual case, where the model only knows that it may.
type Odds uint8

const (
	Likely   Odds = iota
	Unlikely      // the text fits the stack, a reused buffer has room, or the callee has nothing to change or to make
	Remote        // the callee makes no result, and allocates only through a callee of its own
)

// A PoolUse is what a call does with a sync.Pool.
type PoolUse uint8

const (
	NoPool   PoolUse = iota
	Gets             // it takes something out
	Recycled         // its function puts its result in
	Puts             // it puts something in
)

// A Bypass describes the paths that leave out a site.
type Bypass struct {
	Tests   string // a word for each operand of the conditions that choose them, sorted, with commas between
	Failing string // likewise for the cold paths round it, which are no bypasses
	Apart   int    // the branches of the function that cannot follow the site

	EndLoop bool    // in its loop, only the last iteration can leave it out
	Nested  bool    // it is in the body of an if or a case, not just after an early return
	Sides   []int32 // as in paths.Bypasses
}

// A Buffer describes a slice, a map or a builder that a function fills.
type Buffer struct {
	Owner Owner

	// The rest is known only if it is Own.

	Room   Amount // its spare capacity at first, in elements
	Filled int64  // the elements that the function adds by writes of a constant length
	Fits   bool   // there are no other writes, and Room holds these
}

// An Owner says where a buffer comes from.
type Owner uint8

const (
	NoBuffer Owner = iota
	Own            // the function makes it
	Passed         // it is a slice or a builder in a parameter
	Shared         // it is kept in a field, a global or a pool
)

// A Certainty says whether code allocates when it runs.
type Certainty uint8

const (
	Unsure    Certainty = iota // the model cannot tell
	Sometimes                  // under a condition that is met, or not, at run time
	Sure
)

func (c Certainty) String() string { return [...]string{"unknown", "conditional", "sure"}[c] }

// An AllocKind classifies allocations.
type AllocKind uint8

const (
	Object        AllocKind = iota // new or &T{}
	Variable                       // that moves to the heap
	Slice                          // make, a literal, or the arguments of a variadic call
	Map                            // make or a literal
	Channel                        // make
	Closure                        // also a method value, a range-over-func body, or what binds the arguments of go or defer
	Box                            // a conversion to an interface
	Conversion                     // to or from a string
	Concatenation                  // of strings
	SliceGrowth                    // append
	SliceMove                      // a short slice that has grown on the stack leaves it; it stands in for a SliceGrowth
	MapGrowth                      // a store
	Goroutine                      // a go statement
	Defer                          // the record of a call that is deferred in a loop
	Call                           // of a function that allocates
	UnknownCall                    // of an interface method, a func value or a function without Go source
)

func (k AllocKind) String() string {
	return [...]string{
		"object", "variable", "slice", "map", "channel", "closure", "box", "conversion", "concatenation",
		"slice growth", "slice move", "map growth", "goroutine", "defer", "call", "unknown call",
	}[k]
}
