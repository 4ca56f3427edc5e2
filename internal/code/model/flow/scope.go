package flow

import (
	"github.com/perflint/perflint/internal/code/model/inline"
)

// frame returns the scope whose stack frame holds the cells of s.
func (b *Body) frame(s ScopeID) ScopeID {
	for b.Scopes[s].inlined {
		s = b.Scopes[s].host
	}
	return s
}

// enclosing returns the scope whose code holds the code of s, and false at the top.
func (b *Body) enclosing(s ScopeID) (ScopeID, bool) {
	if b.Scopes[s].inlined {
		return b.Scopes[s].host, true
	}
	return b.Scopes[s].Parent, b.Scopes[s].Parent != s
}

// encloses reports whether inner is outer or lies within it.
func (b *Body) encloses(outer, inner ScopeID) bool {
	for ok := true; ok; inner, ok = b.enclosing(inner) {
		if inner == outer {
			return true
		}
	}
	return false
}

// inside reports whether s lies in a copy of f, where f is not inlined again.
func (g *Graph) inside(s ScopeID, f *Func) bool {
	for ; g.Scopes[s].via != 0; s = g.Scopes[s].Parent {
		if g.Scopes[s].copyOf == f {
			return true
		}
	}
	return false
}

func (g *Graph) budget(s ScopeID) int {
	if g.Scopes[g.frame(s)].Big {
		return inline.BigCallerBudget
	}
	return inline.Budget
}

func (b *Body) isTop(id ID) bool { return b.Scopes[b.Cells[id].Scope].Parent == b.Cells[id].Scope }

// A lifetime is a stack frame and a depth of loops within it.
type lifetime struct {
	frame ScopeID
	depth int32
}

func (b *Body) lifetime(id ID) lifetime {
	l := lifetime{b.Cells[id].Scope, b.Cells[id].Depth}
	for s := &b.Scopes[l.frame]; s.inlined; s = &b.Scopes[l.frame] {
		l = lifetime{s.host, l.depth + s.depth}
	}
	return l
}
