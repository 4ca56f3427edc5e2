// Package format defines the format check. See doc.md.
//
// A call of the fmt family is parsed once into pieces, each a literal or an operand with its
// conversion. A draft then spells the pieces as a concatenation, as writes or as appends.
package format

import (
	_ "embed"
	"go/ast"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the format check.
var Analyzer = check.New("format", doc, run)

var (
	sprintfRule = finding.Declare("format/sprintf", "fmt builds a string that concatenation and strconv could build")
	writeRule   = finding.Declare("format/write", "text is formatted or joined only to be written")
	appendRule  = finding.Declare("format/append", "fmt appends what append and strconv could append")
	concatRule  = finding.Declare("format/concat", "a loop grows a string by concatenation")
	joinRule    = finding.Declare("format/join", "strings are built one by one only to be joined")
	numberRule  = finding.Declare("format/number", "a number gets a string of its own only to be joined to other text")
)

type checker struct {
	*check.Pass
	src *rewrite.Source
}

func run(p *check.Pass) {
	k := &checker{p, rewrite.New(p.Pass)}
	built := k.checkConcats()
	for c := range p.Nodes((*ast.AssignStmt)(nil)) {
		if v := k.joinsInto(c); v != nil && !built[v] {
			k.checkRun(c, v)
		}
	}
	for c := range p.Nodes((*ast.CallExpr)(nil)) {
		if call, ok := k.fmtCall(c); ok {
			k.checkCall(call)
		} else {
			k.checkJoinedWrite(c)
			k.checkNumber(c)
			k.checkHelper(c)
			k.checkCollected(c)
		}
	}
}
