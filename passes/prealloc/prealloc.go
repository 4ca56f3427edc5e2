// Package prealloc defines the prealloc check. See doc.md.
package prealloc

import (
	_ "embed"
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the prealloc check.
var Analyzer = check.New("prealloc", doc, run)

var (
	ruleSlice    = finding.Declare("prealloc/slice", "a slice grows step by step to a length that is known")
	ruleMap      = finding.Declare("prealloc/map", "a map grows step by step to a size that is known")
	ruleLiteral  = finding.Declare("prealloc/literal", "a run of appends could be one slice literal")
	ruleLength   = finding.Declare("prealloc/length", "a slice is made with a length and no room, and then appended to")
	ruleEstimate = finding.Declare("prealloc/estimate", "a loop grows a slice or map of which the size or the spare room is not known")
	ruleGrowth   = finding.Declare("prealloc/growth", "a slice that is given no room grows over several calls or statements")
	ruleScratch  = finding.Declare("prealloc/scratch", "a slice that stays in its function is on the heap for want of a constant size")
	ruleBuilder  = finding.Declare("prealloc/builder", "a builder or buffer grows step by step to a length that can be foreseen")
	ruleBuffer   = finding.Declare("prealloc/buffer", "a bytes.Buffer is allocated only to be copied to a string")
)

type checker struct {
	*check.Pass
	src      *rewrite.Source
	handedOn *survey.Table // see noteHandedOn
	probe    *effects.CapacityProbe
	reserved map[*types.Var]bool // slices and buffers that a fix gives their exact size
	reported map[subject]bool
}

func run(p *check.Pass) {
	c := &checker{Pass: p, src: rewrite.New(p.Pass), probe: p.Effects.NewCapacityProbe(), reserved: map[*types.Var]bool{}, reported: map[subject]bool{}}
	c.handedOn = p.Survey.Table("handedOn", c.noteHandedOn)
	c.checkFills()
	c.checkDeclarations()
	c.checkGrowth()
}

// checkFills looks at each slice and map that a function appends to or stores into.
func (c *checker) checkFills() {
	seen := map[key]bool{}
	for stmt := range c.Nodes((*ast.AssignStmt)(nil)) {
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

// checkDeclarations looks at each local slice, builder and buffer that has a statement to itself.
func (c *checker) checkDeclarations() {
	for at := range c.Nodes((*ast.AssignStmt)(nil), (*ast.ValueSpec)(nil)) {
		name, _ := at.FirstChild()
		id, _ := name.Node().(*ast.Ident)
		v, _ := c.TypesInfo.Defs[id].(*types.Var)
		if v == nil || v.Kind() != types.LocalVar {
			continue
		}
		isBuffer, isSlice := is.Named(v.Type(), "bytes", "Buffer"), is.A[*types.Slice](v.Type().Underlying())
		if !isSlice && !is.BuilderOrBuffer(v.Type()) {
			continue
		}
		decl, ok := idiom.SoleDeclaration(c.Pass, v)
		if !ok || len(c.Effects.Uses(v)) > maxUses {
			continue
		}
		if isSlice {
			c.scratch(v, decl)
		} else if w, ok := c.writerOf(v, decl); ok {
			if c.grow(w); isBuffer {
				c.bufferedString(w)
			}
		}
	}
}

// offer gives no remedy if the fix cannot be written here, since neither could the advice be followed.
func offer(fix *rewrite.Fix, advice string, clarity finding.Clarity) (finding.Remedy, *analysis.SuggestedFix) {
	if strings.Contains(advice, "\n") {
		advice = "reserve room for them first"
	}
	remedy, built := fix.Offer(advice, clarity)
	if advice == "" || built == nil && remedy.Proven {
		return finding.Remedy{}, nil
	}
	return remedy, built
}
