package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
)

// Long after devirtualization, the optimizer forwards stores to loads. If that makes the method table
// of a call constant, the call becomes direct, though too late to change what escapes. This file
// remembers the latest stores of known types, so that such calls are not taken for indirect.

// A store is an assignment that surely precedes the code being lowered.
type store struct {
	value flow.Value
	calls int // how many calls came before it
	frame *frame
	depth int32
	pos   token.Pos
}

// A loopedCall is a call of a variable that was last assigned before a loop around the call.
type loopedCall struct {
	index int
	*variable
	store
}

func (l *lowerer) remember(e ast.Expr, value flow.Value) {
	if value.Kind != flow.Opaque || len(l.latest) > 0 {
		l.rememberSlot(typed.Object(l.Info, e), value, e.Pos())
	}
}

func (l *lowerer) rememberField(t *types.Struct, index int, key ast.Expr, value flow.Value) {
	if key != nil {
		l.remember(key, value)
	} else {
		l.rememberSlot(t.Field(index), value, token.NoPos)
	}
}

func (l *lowerer) rememberSlot(slot types.Object, value flow.Value, pos token.Pos) {
	if slot == nil || !types.IsInterface(slot.Type()) {
		return
	}
	if l.latest == nil {
		l.latest = map[types.Object]store{}
	}
	l.latest[slot], l.stored = store{value, len(l.Calls), l.frame, l.depth, pos}, append(l.stored, slot)
}

// forget drops the stores of a block that has ended, which may not have run.
func (l *lowerer) forget(keep int) {
	for _, slot := range l.stored[keep:] {
		delete(l.latest, slot)
	}
	l.stored = l.stored[:keep]
}

// forwarded returns the value that the optimizer may see in e.
func (l *lowerer) forwarded(e ast.Expr) flow.Value {
	s, ok := l.latest[typed.Object(l.Info, e)]
	if !ok || s.frame != l.frame {
		return flow.Value{}
	}
	_, field := ast.Unparen(e).(*ast.SelectorExpr)
	v := l.enclosingVariable(e)
	inRegisters := v != nil && !v.addressed
	sameLoop := s.depth == l.depth
	untouched := sameLoop && s.calls == len(l.Calls)
	kept := inRegisters && (field || sameLoop)
	if untouched || kept {
		return s.value
	}
	return flow.Value{}
}

// noteLooped remembers the latest call, of a method of e, if its receiver was stored outside its loop.
func (l *lowerer) noteLooped(e ast.Expr) {
	s, ok := l.latest[typed.Object(l.Info, e)]
	if v := l.enclosingVariable(e); ok && v != nil && s.frame == l.frame {
		l.looped = append(l.looped, loopedCall{len(l.Calls) - 1, v, s})
	}
}

// forwardIntoLoops forwards the stores that no assignment in the loop replaces.
func (l *lowerer) forwardIntoLoops() {
	for _, c := range l.looped {
		call := &l.Calls[c.index]
		end := call.Node.End()
		for loop := l.Paths.At(call.Node.Pos()).Loop; loop != nil && loop.Pos() > c.pos; loop = l.Paths.At(loop.Pos()).Loop {
			if end >= loop.End() {
				break
			}
			end = loop.End()
		}
		next, _ := slices.BinarySearch(c.assigned, call.Node.Pos())
		replaced := next < len(c.assigned) && c.assigned[next] < end
		if !replaced && !c.addressed && !c.captured {
			call.Callee.Value = c.value
		}
	}
}
