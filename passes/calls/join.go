package calls

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// checkJoin reports a strings.Join that is a term of a concatenation. It has no fix, because Join
// allocates nothing for fewer than two parts, and any other form is slower then.
func (k checker) checkJoin(c inspector.Cursor, _ *types.Func) {
	whole := c
	for k.isConcatenation(whole.Parent().Node()) {
		whole = whole.Parent()
	}
	assign, isAssigned := whole.Parent().Node().(*ast.AssignStmt)
	if whole == c || isAssigned && !is.PlainAssignment(assign) {
		return
	}
	if !k.Model.AlwaysEscapes(whole.Node().(ast.Expr)) {
		return // a builder's text is always on the heap
	}
	k.Record(check.Cost{
		Rule: joinRule, Node: c.Node(), What: "strings.Join builds a string only to be concatenated", Price: oneAlloc,
		Remedy: finding.Conditional("write all the text to one strings.Builder of the right size, if there are usually several parts"),
	})
}

// isConcatenation reports whether n adds at run time.
func (k checker) isConcatenation(n ast.Node) bool {
	sum, ok := n.(*ast.BinaryExpr)
	return ok && sum.Op == token.ADD && k.TypesInfo.Types[sum].Value == nil
}
