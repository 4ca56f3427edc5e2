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
	use := c
	if v := idiom.Temporary(k.Pass, c); v != nil {
		uses := k.Effects.Uses(v)
		if use = uses[0].Ident; len(uses) > 1 || k.inOtherLoop(use, c) {
			return
		}
		fix.DeleteStmt(c.Parent())
		if s := conversion.Args[0]; !k.Effects.Inert(s) || !k.staysSame(c, append(k.Effects.Reads(s), k.Effects.Backing(s)...), uses) {
			fix.Unless("the string changes meanwhile")
		} else if !fix.At(use).SeesAll(s) {
			fix.Refuse()
		}
	}
	var text string
	switch parent := use.Parent().Node().(type) {
	case *ast.RangeStmt:
		if use.ParentEdgeKind() != edge.RangeStmt_X || !is.Blank(parent.Key) {
			return // the index would count bytes
		}
		if len(k.Effects.Writers(parent.Body, k.Effects.Backing(conversion.Args[0]))) > 0 {
			fix.Unless("the string shares a buffer that the loop overwrites")
		}
		fix.ReplaceExpr(use, fix.Expand(asString, holes))
		text = "range over " + types.ExprString(conversion.Args[0]) + " itself"
	case *ast.CallExpr:
		if use == c || k.Effects.Builtin(parent) != "len" {
			return
		}
		code := fix.Expand(runeCount, holes)
		fix.Replace(parent, code)
		text = rewrite.Advice(code, "utf8.RuneCountInString")
	case *ast.IndexExpr:
		if _, access := k.Effects.AccessAt(use.Parent()); use != c || access != effects.Read || types.ExprString(parent.Index) != "0" {
			return
		}
		text = rewrite.Advice(fix.Expand(firstRune, holes), "utf8.DecodeRuneInString")
		fix.Unless("an empty string must panic")
	default:
		return
	}
	cost := check.Cost{Rule: runesRule}
	cost.Remedy, cost.Fix = fix.Offer(text, finding.AsClear)
	k.record(conversion, cost)
}

// inOtherLoop reports whether a loop repeats use but not the conversion.
func (k checker) inOtherLoop(use, conversion inspector.Cursor) bool {
	for loop := range effects.Loops(use) {
		return !loop.Contains(conversion)
	}
	return false
}
