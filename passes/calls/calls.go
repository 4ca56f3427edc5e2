// Package calls defines the calls check. See doc.md.
package calls

import (
	_ "embed"
	"go/ast"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the calls check.
var Analyzer = check.New("calls", doc, run)

var (
	sortRule   = finding.Declare("calls/sort", "package sort does what package slices does without interfaces")
	splitRule  = finding.Declare("calls/split", "a string is split into a slice that is not needed")
	sumRule    = finding.Declare("calls/sum", "Sum(nil) allocates a digest that is not kept")
	binaryRule = finding.Declare("calls/binary", "binary.Write encodes one fixed-size integer")
	appendRule = finding.Declare("calls/append", "a value is formatted into a string only to be appended or written")
	testRule   = finding.Declare("calls/test", "a result is built only to be tested")
)

type checker struct {
	*check.Pass
	src *rewrite.Source
}

func run(p *check.Pass) {
	k := checker{p, rewrite.New(p.Pass)}
	for m := range table.Matches(p, k.src) {
		remedy, fix := m.Rewrite(k.src)
		p.Record(check.Cost{Rule: m.Rule, Node: m.At.Node(), What: m.What, Remedy: remedy, Price: m.Price, Fix: fix})
	}
	// These rewrites reach beyond one expression.
	for c := range p.Nodes((*ast.CallExpr)(nil)) {
		fn := typed.Callee(p.TypesInfo, c.Node())
		if fn == nil || fn.Pkg() == nil || is.Postponed(c) {
			continue
		}
		switch path, args := fn.Pkg().Path(), c.Node().(*ast.CallExpr).Args; {
		case path == "hash" && fn.Name() == "Sum":
			k.checkSum(c)
		case fn.Signature().Recv() != nil || len(args) != fn.Signature().Params().Len():
		case path == "sort":
			k.checkSort(c, fn.Name())
		case path == "strings" || path == "bytes":
			k.checkSplit(c, path, fn.Name())
		case path == "encoding/binary" && fn.Name() == "Write":
			k.checkBinary(c)
		}
	}
}
