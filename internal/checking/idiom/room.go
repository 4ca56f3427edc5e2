package idiom

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
)

// Reservations lists the variables and fields that are given room to grow anywhere in the package.
func Reservations(p *check.Pass) *survey.Table {
	return p.Survey.Table("reserved", func(note survey.Noter) {
		reserve := func(target ast.Expr) {
			if v := Holder(p.TypesInfo, target); v != nil {
				note(target.Pos(), p.Survey.Key(v), "")
			}
		}
		assign := func(target, value ast.Expr) {
			if HasRoom(p.TypesInfo, value) {
				reserve(target)
			}
		}
		for c := range p.Survey.Nodes(p.Inspector.Root(), (*ast.AssignStmt)(nil), (*ast.ValueSpec)(nil), (*ast.KeyValueExpr)(nil), (*ast.CallExpr)(nil)) {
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
				if receiver, name := typed.Method(n); name == "Grow" && is.BuilderOrBuffer(p.TypesInfo.TypeOf(receiver)) {
					reserve(receiver)
				}
			}
		}
	})
}

// Holder returns the variable or field that e is, points to, is an element of, or is the result of appending to.
func Holder(info *types.Info, e ast.Expr) *types.Var {
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return Holder(info, e.X)
	case *ast.IndexExpr:
		return Holder(info, e.X)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return Holder(info, e.X)
		}
	case *ast.CallExpr:
		if typed.Builtin(info, e) == "append" {
			return Holder(info, e.Args[0])
		}
	}
	if v, ok := typed.Object(info, e).(*types.Var); ok {
		return v.Origin()
	}
	return nil
}

// HasRoom reports whether e makes a slice, a map or a buffer with a capacity, or empties one for reuse.
func HasRoom(info *types.Info, e ast.Expr) bool {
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
			return HasRoom(info, e.Args[0])
		}
		return typed.CalleeIn(info, e, "slices") == "Grow" || typed.CalleeIn(info, e, "maps") == "Clone"
	}
	return false
}
