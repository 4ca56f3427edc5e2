package alloc

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// reservations lists the variables and fields that are given room to grow anywhere in the package.
func reservations(p *check.Pass) *survey.Table {
	return p.Survey.Table("alloc.reserved", func(note survey.Noter) {
		reserve := func(target ast.Expr) {
			if v := holder(p.TypesInfo, target); v != nil {
				note(target.Pos(), p.Survey.Key(v), "")
			}
		}
		assign := func(target, value ast.Expr) {
			if hasRoom(p.TypesInfo, value) {
				reserve(target)
			}
		}
		for c := range p.Inspector.Root().Preorder((*ast.AssignStmt)(nil), (*ast.ValueSpec)(nil), (*ast.KeyValueExpr)(nil), (*ast.CallExpr)(nil)) {
			switch n := c.Node().(type) {
			case *ast.AssignStmt:
				for i, value := range n.Rhs {
					assign(n.Lhs[i], value)
				}
			case *ast.ValueSpec:
				for i, value := range n.Values {
					assign(n.Names[i], value)
				}
			case *ast.KeyValueExpr:
				assign(n.Key, n.Value)
			case *ast.CallExpr:
				if receiver, name := typed.Method(n); name == "Grow" && isBuilder(p.TypesInfo.TypeOf(receiver)) {
					reserve(receiver)
				}
			}
		}
	})
}

// grows says of alloc that it makes room in e, and whether e has been given some.
func (n *noter) grows(alloc *finding.Alloc, e ast.Expr) {
	v := holder(n.TypesInfo, e)
	alloc.Reserved = hasRoom(n.TypesInfo, e) || v != nil && n.reserved.For(n.Syntax.Pos()).Has(n.Survey.Key(v))
	if v != nil {
		alloc.Grows = n.Survey.Key(v)
	}
}

// grownBy returns the operand that a call makes room in, or nil.
func (n *noter) grownBy(a model.Allocation) ast.Expr {
	call, ok := a.Node.(*ast.CallExpr)
	if !ok {
		return nil
	}
	method, isMethod := typed.MethodOf(n.TypesInfo, call)
	isGrowth := a.Kind == flow.Growth || a.Kind == flow.Insertion
	if isMethod && isBuilder(n.TypesInfo.TypeOf(method.X)) {
		return method.X
	}
	if isGrowth && len(call.Args) > 0 { // as in strconv.AppendInt(buf, ...) and maps.Copy(m, ...)
		first := n.TypesInfo.TypeOf(call.Args[0])
		if isBuilder(first) || types.Identical(first, n.TypesInfo.TypeOf(call)) || is.A[*types.Map](typed.Core(first)) {
			return call.Args[0]
		}
	}
	if isGrowth && isMethod { // as in stack.push(x)
		return method.X
	}
	return nil
}

// holder returns the variable or field that e is, points to, is an element of, or is the result of appending to.
func holder(info *types.Info, e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return holder(info, e.X)
	case *ast.IndexExpr:
		return holder(info, e.X)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return holder(info, e.X)
		}
	case *ast.CallExpr:
		if typed.Builtin(info, e) == "append" {
			return holder(info, e.Args[0])
		}
	}
	if v, ok := typed.Object(info, e).(*types.Var); ok {
		return v.Origin()
	}
	return nil
}

// hasRoom reports whether e makes a slice, a map or a buffer with a capacity, or empties one for reuse.
func hasRoom(info *types.Info, e ast.Expr) bool {
	switch e := ast.Unparen(e).(type) {
	case *ast.SliceExpr:
		length, constant := typed.Integer(info, e.High)
		return constant && length == 0 && !e.Slice3
	case *ast.CallExpr:
		switch {
		case typed.Builtin(info, e) == "make":
			last := e.Args[len(e.Args)-1]
			size, constant := typed.Integer(info, last)
			hinted := len(e.Args) == 3 || len(e.Args) == 2 && is.A[*types.Map](typed.Core(info.TypeOf(e)))
			return hinted && (!constant || size > 0)
		case typed.Builtin(info, e) == "append", typed.CalleeIn(info, e, "bytes") == "NewBuffer":
			return hasRoom(info, e.Args[0])
		}
		return typed.CalleeIn(info, e, "slices") == "Grow"
	}
	return false
}

func isBuilder(t types.Type) bool {
	return t != nil && is.BuilderOrBuffer(t)
}
