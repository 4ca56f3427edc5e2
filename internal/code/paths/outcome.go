package paths

// A loopSet holds enclosing loops by depth. Loops nested more than 64 deep count as plain code.
type loopSet uint64

// A reach is the set of outcomes that can follow a point of a function.
type reach struct {
	normal  bool    // an end that is no failure
	returns bool    // a return, with or without an error
	heads   loopSet // the next turn of these loops
	calm    loopSet // the same, with no failure on the way
}

func (a reach) or(b reach) reach {
	return reach{a.normal || b.normal, a.returns || b.returns, a.heads | b.heads, a.calm | b.calm}
}

// cold counts another turn as a normal outcome: a server's loop ends only in an error.
func (a reach) cold() bool { return !a.normal && a.calm == 0 }

func (a reach) failing() reach { return reach{returns: a.returns, heads: a.heads} }

func (a reach) without(loop loopSet) reach {
	a.heads &^= loop
	a.calm &^= loop
	return a
}

func (a reach) given(v verdict) reach {
	if v == failed {
		return a.failing()
	}
	return a
}

func nextTurn(loop loopSet) reach { return reach{normal: loop == 0, heads: loop, calm: loop} }
