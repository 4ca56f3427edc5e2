// Package dispatch defines the dispatch check. See doc.md.
package dispatch

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/types"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the dispatch check.
var Analyzer = check.New("dispatch", doc, run)

var indirect = finding.Declare("dispatch/indirect", "a call of an interface method stays indirect")

// nanosPerCall is what an interface call costs beyond an inlined one.
const nanosPerCall = 1

func run(p *check.Pass) {
	for function := range p.Functions() {
		for _, c := range function.Graph.OwnCalls() {
			if !function.Graph.Dispatches(&c) {
				continue
			}
			call := c.Node.(*ast.CallExpr)
			method := ast.Unparen(call.Fun).(*ast.SelectorExpr)
			name := model.Text(call.Fun)
			p.Record(check.Cost{
				Rule: indirect, Node: model.Span{From: call.Pos(), To: call.Lparen}, Runs: call.Lparen, Subject: name,
				What:   fmt.Sprintf("%s is called through the interface %s", name, p.Model.TypeName(p.TypesInfo.TypeOf(method.X))),
				Remedy: remedy(p, method), Price: finding.Price{Nanos: nanosPerCall},
			})
		}
	}
}

// remedy looks for one in the source only inside a loop: elsewhere it would save one nanosecond.
func remedy(p *check.Pass, method *ast.SelectorExpr) finding.Remedy {
	if loop := p.Paths.At(method.Sel.Pos()).Loop; loop != nil {
		if remedy := ofOneType(p, method.X, loop); remedy.Text != "" {
			return remedy
		}
		if bulk := bulkMethod(p, method); bulk != "" {
			return finding.Conditional("if the bytes can be buffered, handle many in one call of " + bulk)
		}
	}
	return finding.Conditional("if one type dominates, a profile-guided build can devirtualize it")
}

func ofOneType(p *check.Pass, receiver ast.Expr, loop ast.Node) finding.Remedy {
	if !is.Interface(p.TypesInfo.TypeOf(receiver)) {
		return finding.Remedy{} // it embeds one, or is a type parameter
	}
	only := p.Values.OnlyType(receiver)
	switch {
	case only == "":
		return finding.Remedy{}
	case p.Effects.KnownAt(receiver, loop.Pos()) && p.Effects.Pure(receiver) && !p.Effects.MayChange(loop, receiver):
		return finding.Conditional("only " + only + " reaches it outside tests, so if it is never nil, assert that type once before the loop")
	}
	return finding.Conditional("only " + only + " reaches it, so unless a test needs the interface, declare it with that type")
}

// bulkMethods lists, for the methods of package io that handle one element, those that handle many.
var bulkMethods = map[string]string{"ReadByte": "Read", "ReadRune": "Read", "WriteByte": "Write", "WriteRune": "WriteString"}

// bulkMethod returns a method of the same interface that does the work of many calls, or "".
func bulkMethod(p *check.Pass, method *ast.SelectorExpr) string {
	bulk := bulkMethods[method.Sel.Name]
	if obj, _, _ := types.LookupFieldOrMethod(p.TypesInfo.TypeOf(method.X), true, p.Pkg, bulk); bulk != "" && is.A[*types.Func](obj) {
		return bulk
	}
	return ""
}
