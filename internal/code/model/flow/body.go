// Package flow decides which storage outlives its function, given how pointers move.
//
// A function is a Body: cells that hold values, edges that copy values between cells, and calls.
// Like the compiler, a Body knows neither the order of statements nor the fields of a struct.
//
//	q = &x    Edge{To: q, From: x, Derefs: -1}
//	q = p     Edge{To: q, From: p, Derefs: 0}
//	q = p.f   Edge{To: q, From: p, Derefs: 1}
//
// Link inlines and devirtualizes a Body into a Graph. Solve finds the cells whose address reaches a
// cell that lives longer, and sums up for callers where each parameter goes. A Func carries that
// summary to other packages, with the Body too if inlining it can change a caller's answers.
package flow

import (
	"go/ast"
	"go/types"
)

// An ID names a cell of a Body.
type ID int32

// The first cells of every Body stand for what lies outside it.
const (
	None    ID = iota // no pointer
	Heap              // outlives everything
	Unsure            // may be the heap
	Written           // what is stored through
	Called            // what is called by code that may keep the results
	firstCell
)

// A Role says what a cell is to its function.
type Role uint8

const (
	Temporary Role = iota // passes values on and has no lifetime
	Storage               // a local variable, or what a literal or conversion creates
	Parameter
	Result
)

// A Cell is a variable, an object or an intermediate value.
type Cell struct {
	Scope ScopeID
	Depth int32 // loops around it within Scope
	Role  Role

	Opaque  bool    // it may hold something that Values lacks
	Rebound bool    // it is assigned other than at its declaration
	Values  []Value // everything assigned to it, unless Opaque
}

// An Edge assigns From, dereferenced Derefs times, to To. -1 takes the address.
type Edge struct {
	To, From ID
	Derefs   int8
	Step
}

// An Operand is the value of an expression.
type Operand struct {
	Cell   ID
	Derefs int8
	Value  Value
}

// Deref returns what o leads to after n more dereferences.
func (o Operand) Deref(n int8) Operand {
	return Operand{Cell: o.Cell, Derefs: min(o.Derefs+n, farthest)}
}

// farthest bounds counts of dereferences, so that sums of two fit an int8.
const farthest = 60

// A ScopeID names a scope of a Body. The function itself is 0.
type ScopeID int32

// A Scope is a function, a func literal or an inlined body.
type Scope struct {
	Parent          ScopeID // the scope itself, for a top-level function
	Params, Results []ID
	Object          ID   // the closure, for a literal
	Cost            int  // of inlining the literal
	Captures        bool // the literal uses variables of enclosing scopes
	Big             bool // so large that only the cheapest calls are inlined into it

	inlined   bool
	host      ScopeID  // where an inlined scope's cells live
	at        ast.Node // the call that was inlined
	depth     int32    // loops around the call that was inlined
	bound     bool     // its parameters hold the arguments of exactly one call
	called    bool
	copied    bool  // some call of it is inlined
	kept      bool  // the compiler analyses the literal itself too, though all its calls are inlined
	callers   []int // the calls that enter it
	copyOf    *Func // the function that the scope was copied from
	via       int   // 1 + the index of the outermost call that brought it in
	firstCall int   // of those that were copied with it
}

// A Call is a call of a function or an interface method.
type Call struct {
	Callee   Operand   // with Method, only what the optimizer may yet learn of the receiver
	Method   string    // of the interface in Args[0]
	Args     []Operand // the receiver first
	Results  []ID      // empty if they are discarded
	Scope    ScopeID
	Depth    int32
	NoInline bool
	IO       bool // Method is Read, ReadAt, Write or WriteAt, as package io declares them
	When
	TypeArgs     []TypeArg
	LargeTypeArg bool     // one is over target.MaxTypeArgument
	OnFailure    Ending   // of the caller, if the callee returns an error
	Unmade       bool     // only escape analysis sees it: it is in a method value's wrapper, or in code that is removed
	Node         ast.Node // nil in a Body from another package

	Outcome Outcome
	Target  *Func // if Direct or Inlined; nil for a literal

	from     origin
	entered  ScopeID // the literal that it calls, or the copy that stands for it; else 0
	leftover bool    // it is in code that the compiler analyses, and has inlined a copy of
}

// optimized reports whether linking has done more for a call than the callee's summary would.
func (c *Call) optimized() bool { return c.entered != 0 || c.Method != "" && c.Outcome == Direct }

// decidedBy returns the func value, or the interface value, that decides what is called.
func (c *Call) decidedBy() Value {
	if c.Method != "" {
		return c.Args[0].Value
	}
	return c.Callee.Value
}

// An Outcome is what the compiler makes of a call.
type Outcome uint8

const (
	Indirect Outcome = iota
	Undecided
	Direct  // or inlined to no effect on escape, so that Target's summary stands for it
	Inlined // the callee's cells, calls and sites are part of the graph
)

// A Site is an expression or a variable that may allocate.
type Site struct {
	Kind      Kind
	Cell      ID
	Scope     ScopeID
	OnHeap    Answer    // whether it allocates if Cell escapes
	OnStack   Answer    // and if it does not
	Condition Condition // under which it does, if the answer is Unknown or the site is a Box
	ZeroCopy  bool      // it is a []byte(s), which shares the string's memory unless it is Written
	Boxed     Value     // the operand of a conversion: a constant needs no allocation
	Generic   int       // 1 + the index of the type parameter that a conversion boxes
	When
	Label  string  // names the site in other packages
	Source *Source // nil in a Body from another package
}

// Source ties a Site to syntax.
type Source struct {
	Node     ast.Node
	Owner    ast.Node     // the call, literal or statement that causes a conversion
	Type     types.Type   // of the variable, the object or the converted value
	Length   int64        // of a slice's array or a map, if that is constant
	Pointer  bool         // a Literal is new(T) or &T{}, whatever T is
	Var      *types.Var   // for Variable
	Loop     ast.Stmt     // that declares Var anew for each iteration
	Captures []*types.Var // for Closure and RangeBody
}

// An Answer is a prediction.
type Answer uint8

const (
	No Answer = iota
	Unknown
	Yes
)

// A Body is one top-level function with the literals inside it.
type Body struct {
	Cells  []Cell
	Edges  []Edge
	Scopes []Scope
	Calls  []Call
	Sites  []Site

	Generic bool // it gets its dictionary at run time; importers are not told
	Holds   bool // it may hold values whose size depends on type arguments
}

// Add adds a cell.
func (b *Body) Add(c Cell) ID {
	b.Cells = append(b.Cells, c)
	return ID(len(b.Cells) - 1)
}

// Flow notes that the pointers in from are copied to a cell.
func (b *Body) Flow(to ID, from Operand, step Step) {
	toItself := to == from.Cell && from.Derefs >= 0
	if to != None && from.Cell != None && !toItself {
		b.Edges = append(b.Edges, Edge{to, from.Cell, from.Derefs, step})
	}
}
