// Package copies defines the copies check. See doc.md.
package copies

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/types"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the copies check.
var Analyzer = check.New("copies", doc, run)

var (
	ruleRange    = finding.Declare("copies/range", "a range variable copies a large element")
	ruleArray    = finding.Declare("copies/array", "a range loop copies a large array before it starts")
	ruleAssign   = finding.Declare("copies/assign", "a variable copies a large value only to read it")
	ruleParam    = finding.Declare("copies/param", "a large parameter is passed by value")
	ruleReceiver = finding.Declare("copies/receiver", "a large receiver is passed by value")
)

type checker struct {
	*check.Pass
	src      *rewrite.Source
	pointers map[*types.Var]bool // the variables that fixes turn into pointers
	callers  *survey.Table
	imported map[string]bool // the methods of imported interfaces, by methodKey; built on first use
}

func run(p *check.Pass) {
	c := &checker{Pass: p, src: rewrite.New(p.Pass), pointers: map[*types.Var]bool{}}
	c.callers = p.Survey.Table("copies", c.noteCallers)
	for cursor := range p.Nodes((*ast.RangeStmt)(nil), (*ast.AssignStmt)(nil), (*ast.FuncDecl)(nil)) {
		switch cursor.Node().(type) {
		case *ast.RangeStmt:
			if fixed := c.rangeVariable(cursor); !fixed {
				c.rangeArray(cursor)
			}
		case *ast.FuncDecl:
			c.signature(cursor)
		default:
			c.assignment(cursor)
		}
	}
}

// large returns the size of t, if copying it is worth a finding.
func (c *checker) large(t types.Type) (size int64, ok bool) {
	if !is.Struct(t) && !is.Array(t) {
		return 0, false
	}
	size, ok = c.Model.Sizeof(t)
	const inRegisters = 4 // words; the compiler splits such a value and loads only what is read
	return size, ok && size >= c.Settings.CopySize && size > inRegisters*c.TypesSizes.Sizeof(types.Typ[types.Uintptr])
}

// cost describes the copy of size bytes that n makes. A rule adds the cause and the remedy.
func cost(rule finding.Rule, n ast.Node, name string, size int64) check.Cost {
	return check.Cost{Rule: rule, Node: n, What: fmt.Sprintf("%s (%d B) is copied", name, size), Price: check.Copying(size)}
}
