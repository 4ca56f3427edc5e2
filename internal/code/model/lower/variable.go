package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/code/typed"
)

// A variable is a local, a parameter or a result.
type variable struct {
	obj    *types.Var
	cell   flow.ID
	frame  *frame
	loop   ast.Stmt        // whose clause declares it
	clause *ast.CaseClause // of the type switch that declares it

	smallIn   ast.Node    // where it is known to be in 0..255
	assigned  []token.Pos // other than by its declaration
	reads     int
	inBranch  bool // it is declared in one
	addressed bool
	captured  bool
	changes   bool // it is assigned after a closure has captured it
	kept      bool // its address is taken, or it is captured, other than to leave its loop
}

func (l *lowerer) declare(obj *types.Var, role flow.Role) *variable {
	v := &variable{obj: obj, cell: l.cell(role), frame: l.frame, inBranch: l.inBranch}
	l.vars[obj] = v
	l.ordered = append(l.ordered, v)
	return v
}

// lookup returns the variable that name denotes, declaring it at its first appearance. It returns
// nil for a package-level variable and for anything that is no variable.
func (l *lowerer) lookup(name *ast.Ident) *variable {
	obj, ok := l.Info.Uses[name].(*types.Var)
	if !ok {
		if obj, ok = l.Info.Defs[name].(*types.Var); !ok {
			return nil
		}
		return l.declare(obj, flow.Storage)
	}
	v := l.vars[obj]
	if v != nil {
		l.capture(v)
	}
	return v
}

// capture adds v to each literal between its declaration and here.
func (l *lowerer) capture(v *variable) {
	for f := l.frame; f != v.frame && !f.captured[v]; f = f.parent {
		if f.captured == nil {
			f.captured = map[*variable]bool{}
		}
		f.captured[v], f.captures = true, append(f.captures, v)
		if f.parent != v.frame {
			continue
		}
		// Assignments before the first capture do not count, unless a loop can repeat them after it.
		if !v.captured && l.Cells[v.cell].Depth == v.frame.depth {
			v.changes = false
		}
		v.captured = true
		v.noteKept()
	}
}

func (v *variable) noteKept() { v.kept = v.kept || v.frame.inReturn < v.frame.depth }

// takeAddress notes that e, which lies in a variable, has its address taken.
func (l *lowerer) takeAddress(e ast.Expr) {
	if v := l.enclosingVariable(e); v != nil {
		v.addressed = true
		v.noteKept()
	}
}

// enclosingVariable returns the local variable that e is, or is a field or an element of.
func (l *lowerer) enclosingVariable(e ast.Expr) *variable {
	for {
		switch x := e.(type) {
		case *ast.Ident:
			obj, _ := l.Info.Uses[x].(*types.Var)
			return l.vars[obj]
		case *ast.ParenExpr:
			e = x.X
		case *ast.SelectorExpr:
			selection := l.Info.Selections[x]
			if selection == nil || target.Follow(selection.Recv(), selection.Index()).Derefs > 0 {
				return nil
			}
			e = x.X
		case *ast.IndexExpr:
			if !is.Array(typed.Core(l.Info.TypeOf(x.X))) {
				return nil
			}
			e = x.X
		default:
			return nil
		}
	}
}

// rebind notes an assignment to v other than its declaration.
func (l *lowerer) rebind(v *variable, value flow.Value, at token.Pos) {
	v.changes, v.assigned = true, append(v.assigned, at)
	c := &l.Cells[v.cell]
	c.Rebound = true
	if value.Kind == flow.Constant {
		value = flow.Value{}
	}
	c.Hold(value)
}

// bindCaptures stores in a closure the variables that it captures, or their addresses.
func (l *lowerer) bindCaptures(f *frame) {
	for _, v := range f.captures {
		shape := l.Layout.Shape(v.obj.Type())
		held := flow.Operand{Cell: v.cell}
		if v.addressed || v.changes || shape.Size > target.MaxCaptureCopy {
			held.Derefs = -1
		} else if !shape.Pointers {
			continue
		}
		l.Flow(l.Scopes[f.scope].Object, held, step(flow.Captured, f.node))
	}
}

// settle adds the site of a variable that may be on the heap, now that all its uses are known.
func (l *lowerer) settle(v *variable) {
	c := &l.Cells[v.cell]
	if v.addressed {
		c.Hold(flow.Value{})
	}
	loop := v.loop
	if loop != nil && !v.kept {
		loop = nil // one variable serves all iterations if nothing can tell
		c.Depth--
	}
	shape := l.Layout.Shape(v.obj.Type())
	l.noteHeld(v.obj.Type())
	large := max(shape.Size, shape.Bound) > target.MaxStackVariable
	named := v.obj.Name() != "" && v.obj.Name() != "_"
	if referenced := named && (v.addressed || v.captured); !referenced && !large {
		return
	}
	var declaration ast.Node = &ast.Ident{NamePos: v.obj.Pos(), Name: v.obj.Name()}
	if v.clause != nil {
		declaration = &ast.CaseClause{Case: v.clause.Case, Colon: v.clause.Colon}
	}
	l.frame, l.inBranch = v.frame, v.inBranch
	site := l.site(flow.Variable, v.cell, declaration, v.obj.Type())
	site.Source.Var, site.Source.Loop = v.obj, loop
	if loop != nil {
		site.When = l.when(LoopBody(loop))
	} else if c.Role != flow.Storage && v.frame.scope == 0 {
		site.When = flow.When{Always: true}
	}
	if large && c.Role != flow.Storage {
		// A parameter is on the stack whatever its size, but inlining makes it a local variable.
		site.OnStack, site.Condition = flow.Unknown, flow.MayEscape
	} else {
		l.limitSize(site, shape, target.MaxStackVariable)
	}
}

// LoopBody returns a position that runs at the start of each iteration of a for statement.
func LoopBody(loop ast.Stmt) token.Pos {
	if r, ok := loop.(*ast.RangeStmt); ok {
		return r.Body.Lbrace
	}
	return loop.(*ast.ForStmt).Body.Lbrace
}
