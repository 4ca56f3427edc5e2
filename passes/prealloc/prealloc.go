// Package prealloc defines the prealloc check. See doc.md.
package prealloc

import (
	_ "embed"
	"go/ast"
	"go/types"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the prealloc check.
var Analyzer = check.New("prealloc", doc, run)

var (
	ruleSlice   = finding.Declare("prealloc/slice", "a slice grows step by step to a length that is known")
	ruleMap     = finding.Declare("prealloc/map", "a map grows step by step to a size that is known")
	ruleLiteral = finding.Declare("prealloc/literal", "a run of appends could be one slice literal")
)

type checker struct {
	*check.Pass
	src    *rewrite.Source
	probed map[*types.Var]bool // see showsCapacity
}

func run(p *check.Pass) {
	c := &checker{Pass: p, src: rewrite.New(p.Pass), probed: map[*types.Var]bool{}}
	seen := map[key]bool{}
	for stmt := range p.Nodes((*ast.AssignStmt)(nil)) {
		filled := c.filledBy(stmt.Node().(*ast.AssignStmt))
		if filled == nil {
			continue
		}
		t, ok := c.targetOf(filled)
		if !ok || seen[t.key()] {
			continue
		}
		seen[t.key()] = true
		for _, l := range c.lives(t) {
			if !c.literal(l) {
				c.reserve(l)
			}
		}
	}
}
