package convert

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

var (
	asString  = rewrite.MustTemplate("string(s)")
	runeCount = rewrite.MustTemplate("utf8.RuneCountInString(string(s))")
	firstRune = rewrite.MustTemplate("utf8.DecodeRuneInString(string(s))")
)

// checkRunes reports a []rune(s) whose slice is not needed. The compiler itself sees through
// len([]rune(s)).
func (k checker) checkRunes(c inspector.Cursor) {
	conversion := c.Node().(*ast.CallExpr)
	holes := rewrite.Holes{"s": {Expr: conversion.Args[0]}}
	fix := k.src.Fix(c, "Read the string itself")
	cost := check.Cost{Rule: runesRule, Worth: finding.Waste}
	use := c
	if v := idiom.Temporary(k.Pass, c); v != nil {
		uses := k.Effects.Uses(v)
		if len(uses) > 1 {
			return
		}
		use = uses[0].Ident
		fix.DeleteStmt(c.Parent())
		if s := k.Effects.Var(conversion.Args[0]); s == nil || !k.Effects.Fixed(s) || !fix.At(use).Sees(s) {
			fix.Refuse()
		}
	}
	switch parent := use.Parent().Node().(type) {
	case *ast.RangeStmt:
		if use.ParentEdgeKind() != edge.RangeStmt_X || !is.Blank(parent.Key) {
			return // the index would count bytes
		}
		code := fix.Expand(asString, holes)
		fix.ReplaceExpr(use, code)
		cost.Advice = "range over " + types.ExprString(conversion.Args[0]) + " itself"
	case *ast.CallExpr:
		if use == c || k.Effects.Builtin(parent) != "len" || k.inOtherLoop(use, c) {
			return
		}
		code := fix.Expand(runeCount, holes)
		fix.Replace(parent, code)
		cost.Advice = rewrite.Advice(code, "utf8.RuneCountInString")
	case *ast.IndexExpr:
		if use != c || types.ExprString(parent.Index) != "0" {
			return
		}
		cost.Worth, cost.Advice = finding.Cost, rewrite.Advice(fix.Expand(firstRune, holes), "utf8.DecodeRuneInString")
		fix.Refuse() // it does not panic on an empty string
	default:
		return
	}
	cost.Fix = fix.Build()
	k.record(conversion, cost)
}

// inOtherLoop reports whether a loop repeats use but not the conversion.
func (k checker) inOtherLoop(use, conversion inspector.Cursor) bool {
	for loop := range effects.Loops(use) {
		return !loop.Contains(conversion)
	}
	return false
}
