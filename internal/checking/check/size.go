package check

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// Bytes returns how much a site of f allocates.
func (p *Pass) Bytes(f *model.Function, site *flow.Site) finding.Amount {
	call, ok := site.Source.Node.(*ast.CallExpr)
	if !ok || site.Kind != flow.Literal || typed.Builtin(p.TypesInfo, call) != "make" {
		return finding.Amount{Fixed: max(f.Size(site), 0)}
	}
	slice, ok := typed.Core(p.TypesInfo.TypeOf(call)).(*types.Slice)
	if !ok {
		return finding.Amount{}
	}
	element, _ := p.Model.Sizeof(slice.Elem())
	return p.Amount(call.Args[len(call.Args)-1]).Times(element)
}

// FitsStack reports whether a make that the model takes to be of any size is always small enough for the stack.
//
//	n := 10; buf := make([]byte, 0, n)
func (p *Pass) FitsStack(f *model.Function, site *flow.Site) bool {
	if site.Kind != flow.Literal || f.Graph.Condition(site) != flow.TooLong {
		return false
	}
	size := p.Bytes(f, site)
	return size.IsConstant() && size.Fixed > 0 && size.Fixed <= target.StackBuffer
}

// Amount evaluates an integer expression.
func (p *Pass) Amount(e ast.Expr) finding.Amount { return p.amount(e, 0) }

// amount is Amount, when it has looked through so many variables already.
func (p *Pass) amount(e ast.Expr, variables int) finding.Amount {
	const maxVariables = 4
	if k, ok := typed.Integer(p.TypesInfo, e); ok {
		return finding.Amount{Fixed: k}
	}
	if operand, ok := typed.Converted(p.TypesInfo, ast.Unparen(e)); ok {
		return p.amount(operand, variables)
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		return combine(p.amount(e.X, variables), e.Op, p.amount(e.Y, variables))
	case *ast.CallExpr:
		if name := typed.Builtin(p.TypesInfo, e); name == "len" || name == "cap" {
			return finding.Amount{Scale: 1}
		}
	case *ast.SelectorExpr:
		return finding.Amount{Scale: 1}
	case *ast.Ident:
		if value := p.ValueOf(e); value != nil && variables < maxVariables {
			return p.amount(value, variables+1)
		}
		if v := p.Effects.Var(e); is.Local(v) && p.Effects.Fixed(v) {
			return finding.Amount{Scale: 1}
		}
	}
	return finding.Amount{Opaque: true}
}

// ValueOf returns the expression that a local variable only gives a name to, or nil.
func (p *Pass) ValueOf(id *ast.Ident) (value ast.Expr) {
	if v := p.Effects.Var(id); is.Local(v) && p.Effects.Fixed(v) {
		value, _ = p.Effects.Initializer(v)
	}
	return value
}

func combine(x finding.Amount, op token.Token, y finding.Amount) finding.Amount {
	switch {
	case op == token.ADD:
		return x.Plus(y)
	case op == token.SUB && y.IsConstant():
		return x.Plus(y.Times(-1))
	case op == token.MUL && x.IsConstant():
		return y.Times(x.Fixed)
	case op == token.MUL && y.IsConstant():
		return x.Times(y.Fixed)
	}
	return finding.Amount{Opaque: true}
}
