package flow

import "slices"

// Whether the compiler inlines some calls depends on what it has inlined around them, which linking
// may learn only afterwards. Such calls are forbidden, and the function is linked again.

// linkAttempts bounds how often. Each attempt settles one more level of nested literals.
const linkAttempts = 6

// An origin identifies a call.
type origin struct {
	path     int32  // the same in each attempt: it stands for the calls whose inlining brought it in
	function string // whose source has it; empty for the function being linked
	index    int32  // among the calls of that function
}

// restrictions are what the attempts to link one function have found.
type restrictions struct {
	inlined   bool               // the function itself is inlined
	paths     map[[2]int32]int32 // by the path of the inlined call and the index in its callee
	forbidden map[int32]restriction
}

type restriction uint8

const (
	unrestricted restriction = iota
	notInlined
	untouched // not devirtualized either
)

// identify gives an origin to the calls from first on, which inlining a call of a function has added.
func (g *Graph) identify(first int, inlined origin, function string) {
	for i := range g.Calls[first:] {
		call := &g.Calls[first+i]
		call.from = origin{int32(i) + 1, function, int32(i)}
		if inlined.path != 0 {
			key := [2]int32{inlined.path, int32(i)}
			if g.paths[key] == 0 {
				put(&g.paths, key, -int32(len(g.paths))-1)
			}
			call.from.path = g.paths[key]
		}
		call.NoInline = call.NoInline || g.forbidden[call.from.path] != unrestricted
	}
}

// restrict forbids what linking has done and the compiler would not. It reports whether there was any.
func (g *Graph) restrict() bool {
	if !slices.ContainsFunc(g.Scopes, func(s Scope) bool { return s.Object != None }) {
		return false
	}
	var wrong map[int]restriction
	for i := range g.Calls {
		if r := g.restriction(&g.Calls[i]); r > g.forbidden[g.Calls[i].from.path] {
			put(&wrong, i, r)
		}
	}
	for i, r := range wrong {
		// What lies in a scope that should not have been inlined is judged in the next attempt.
		if !g.enteredBy(g.Calls[i].Scope, func(outer int) bool { return outer != i && wrong[outer] != unrestricted }) {
			put(&g.forbidden, g.Calls[i].from.path, r)
		}
	}
	return len(wrong) > 0
}

// restriction returns what the compiler leaves undone of what linking has done to a call.
func (g *Graph) restriction(call *Call) restriction {
	inlined := call.entered != 0 && g.Scopes[call.entered].copied && !call.NoInline
	devirtualized := call.Method != "" && call.Outcome != Indirect
	switch {
	case !inlined && !devirtualized:
		return unrestricted
	case g.inCopiedLiteral(call.Scope):
		return untouched
	case inlined && g.repeats(call):
		return notInlined
	}
	return unrestricted
}

// inCopiedLiteral reports whether a scope runs in the frame of a literal that came with an inlined
// body. The compiler makes such a copy after it has chosen the functions to optimize.
func (g *Graph) inCopiedLiteral(scope ScopeID) bool {
	for s := g.frame(scope); s != 0; {
		if s = g.Scopes[s].Parent; g.Scopes[s].copied {
			return true
		}
	}
	return false
}

// repeats reports whether a call lies in the inlined code of the same call site or of the same
// function, as when loops over one iterator are nested. The compiler takes that for recursion.
func (g *Graph) repeats(call *Call) bool {
	for s := &g.Scopes[call.Scope]; s.inlined; s = &g.Scopes[s.host] {
		for _, i := range s.callers {
			outer := &g.Calls[i]
			sameSite := outer.from.function == call.from.function && outer.from.index == call.from.index
			sameCallee := outer.Target != nil && call.Target != nil && outer.Target.Name == call.Target.Name
			if sameSite || sameCallee {
				return true
			}
		}
	}
	return false
}

// enteredBy reports whether a call that satisfies test enters a scope, or one around it.
func (g *Graph) enteredBy(scope ScopeID, test func(call int) bool) bool {
	for ok := true; ok; scope, ok = g.enclosing(scope) {
		if slices.ContainsFunc(g.Scopes[scope].callers, test) {
			return true
		}
	}
	return false
}

// addLeftovers accounts for the calls in kept literals. There the compiler optimizes none of them, so
// their arguments may escape.
func (g *Graph) addLeftovers() {
	for i := range g.Calls {
		call := g.Calls[i]
		if !call.optimized() || call.Target == nil || !g.Scopes[call.Scope].kept {
			continue
		}
		call.Outcome, call.Results, call.Unmade, call.leftover = Direct, nil, true, true
		if call.Method != "" {
			call.Outcome, call.Target = Undecided, nil
		}
		g.Calls = append(g.Calls, call)
	}
}
