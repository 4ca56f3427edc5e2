package eager

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// bytes reports string(b), if a function of the package has only just made b from a string.
func (c *checker) bytes(conversion *ast.CallExpr) {
	operand, ok := typed.Converted(c.TypesInfo, conversion)
	if !ok || !is.Bytes(c.TypesInfo.TypeOf(operand)) || !is.Basic(c.TypesInfo.TypeOf(conversion), types.IsString) {
		return
	}
	call, ok := c.onlyResultOf(operand)
	if !ok || !c.returnsCopies(typeutil.StaticCallee(c.TypesInfo, call)) || c.GarbageOf(conversion).Objects == 0 {
		return
	}
	callee := model.Text(call.Fun)
	c.Record(check.Cost{
		Rule: ruleBytes, Node: conversion, Also: []ast.Node{call}, Price: check.Allocating(1, 16),
		What: model.Text(conversion) + " copies bytes back", Why: "it is given what " + callee + " has copied from a string",
		Remedy: finding.Proven("move the body of "+callee+" to a function that returns the string, and call that", finding.Longer),
	})
}

// onlyResultOf returns the call that e is, or whose first result the variable e holds for this one use.
func (c *checker) onlyResultOf(e ast.Expr) (*ast.CallExpr, bool) {
	if v := c.Effects.Var(e); v != nil && !is.Global(v) && len(c.Effects.Uses(v)) == 1 {
		def, _ := c.Effects.Def(v)
		if !def.Valid() || def.ParentEdgeKind() != edge.AssignStmt_Lhs || def.ParentEdgeIndex() != 0 {
			return nil, false
		}
		e = def.Parent().Node().(*ast.AssignStmt).Rhs[0]
	}
	call, ok := e.(*ast.CallExpr)
	return call, ok
}

// returnsCopies reports whether the first result of fn is always a converted string, or nil.
func (c *checker) returnsCopies(fn *types.Func) bool {
	if fn == nil || fn.Pkg() != c.Pkg {
		return false
	}
	decl, visible := c.Effects.Decl(fn)
	if !visible {
		return false
	}
	copies := false
	for _, ret := range effects.Returns(decl) {
		if len(ret.Results) == 0 {
			return false
		}
		if c.TypesInfo.Types[ret.Results[0]].IsNil() {
			continue
		}
		text, ok := typed.Converted(c.TypesInfo, ret.Results[0])
		if copies = ok && is.Basic(c.TypesInfo.TypeOf(text), types.IsString); !copies {
			return false
		}
	}
	return copies
}
