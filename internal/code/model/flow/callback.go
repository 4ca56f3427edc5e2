package flow

import (
	"iter"
	"math/bits"
)

// A Callback is a func value that is called by the function it is given to.
type Callback struct {
	Cold    bool  // the callee calls it only on a cold path
	Func    *Func // if it is a declared function
	Literal bool  // if its code is in the graph
	Param   int   // 1 + the index of the function's own parameter that it is, or 0
}

// Callbacks visits the arguments that the target of a direct call may call.
func (g *Graph) Callbacks(call *Call) iter.Seq[Callback] {
	return func(yield func(Callback) bool) {
		for set := call.Target.Callbacks; set != 0; set &= set - 1 {
			v := g.static(call.Args[bits.TrailingZeros64(set)].Value)
			if v.Kind == Nil {
				continue
			}
			// The code of a literal that is bound to one call says nothing of another.
			literal := v.Kind == Lambda && !g.Scopes[v.Ref].bound
			if !yield(Callback{Cold: set&-set&call.Target.WarmCallbacks == 0, Func: v.Func, Literal: literal, Param: g.parameter(v)}) {
				return
			}
		}
	}
}

// NoteCallbacks tells Runs of the literals that callees call. The callees must have been summed up.
func (g *Graph) NoteCallbacks() {
	for i := range g.Calls {
		call := &g.Calls[i]
		if call.Outcome != Direct || call.Target == nil {
			continue
		}
		for set := call.Target.Callbacks; set != 0; set &= set - 1 {
			if v := g.static(call.Args[bits.TrailingZeros64(set)].Value); v.Kind == Lambda {
				g.Scopes[v.Ref].called = true
			}
		}
	}
}

// CalledParameter returns 1 + the index of the function's own parameter that a call calls, or 0.
func (g *Graph) CalledParameter(call *Call) int {
	if call.Method != "" {
		return 0
	}
	return g.parameter(g.static(call.Callee.Value))
}

func (g *Graph) parameter(v Value) int {
	if v.Kind != Alias {
		return 0
	}
	if c := &g.Cells[v.Ref]; c.Opaque || c.Rebound {
		return 0
	}
	params := g.Scopes[0].Params
	for i, param := range params[:min(len(params), 64)] {
		if param == ID(v.Ref) {
			return i + 1
		}
	}
	return 0
}

// Needs visits the declared functions whose summaries the graph depends on: those that it calls and
// does not inline, and those that it passes to them.
func (g *Graph) Needs() iter.Seq[*Func] {
	return func(yield func(*Func) bool) {
		for i := range g.Calls {
			call := &g.Calls[i]
			if call.Outcome != Direct || call.Target == nil {
				continue
			}
			if !yield(call.Target) {
				return
			}
			for _, arg := range call.Args {
				if v := g.static(arg.Value); v.Kind == Function && !yield(v.Func) {
					return
				}
			}
		}
	}
}
