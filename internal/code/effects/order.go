package effects

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sort"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
)

// Overtaken grades the risk that source is written before one of the uses of a copy of it has run.
// If there is none, the uses may read source itself. They lie in scope, which starts once the copy
// is made, and not in a func literal.
func (x *Index) Overtaken(uses []Use, source Region, scope ast.Node) Risk {
	if len(uses) == 0 || len(x.Writers(scope, source)) == 0 {
		return Safe
	}
	byField := map[*types.Var][]Use{}
	for _, use := range uses {
		part, _ := x.locationOf(use.Part.Node().(ast.Expr))
		byField[part.field] = append(byField[part.field], use)
	}
	risk, unordered := Safe, x.paths.HasGoto(uses[0].Ident.Node().Pos())
	for field, uses := range byField {
		for _, w := range x.Writers(scope, source.narrow(field)) {
			if w.Risk > risk && (unordered || w.overtakes(uses, scope)) {
				risk = w.Risk
			}
		}
	}
	return risk
}

// narrow returns the part of r that lies in field, which may be nil.
func (r Region) narrow(field *types.Var) Region {
	r = slices.Clone(r)
	for i := range r {
		if field != nil {
			r[i].field, r[i].typ = field, field.Type()
		}
	}
	return r
}

func (w Writer) overtakes(uses []Use, scope ast.Node) bool {
	if w.until.IsValid() {
		uses = uses[:sort.Search(len(uses), func(i int) bool { return uses[i].Ident.Node().Pos() >= w.until })]
	}
	for _, use := range slices.Backward(uses) {
		switch w.order(use, scope) {
		case mayFollow:
			return true
		case earlierStatement:
			return false // and so are the remaining uses
		}
	}
	return false
}

// An order says when a use runs, relative to a writer.
type order uint8

const (
	mayFollow order = iota
	earlierOperand
	earlierStatement
)

func (w Writer) order(use Use, scope ast.Node) order {
	for loop := range Loops(use.Ident) {
		if is.Within(loop.Node(), scope) && is.Within(w, loop.Node()) {
			return mayFollow
		}
	}
	common := use.Ident
	for !is.Within(w, common.Node()) {
		common = common.Parent()
	}
	precedes := use.Ident.Node().Pos() < w.Pos()
	switch n := common.Node().(type) {
	case *ast.BlockStmt, *ast.IfStmt, *ast.CaseClause, *ast.SwitchStmt, *ast.TypeSwitchStmt:
		if precedes && !Unordered(common) {
			return earlierStatement
		}
	case *ast.BinaryExpr:
		if precedes && is.ShortCircuit(n) {
			return earlierOperand
		}
	case *ast.AssignStmt, *ast.IncDecStmt, *ast.SendStmt:
		if n == w.Node {
			return earlierOperand
		}
	case *ast.CallExpr:
		if n == w.Node && !use.Access.Has(Addressed) { // an address is read during the call
			return earlierOperand
		}
	}
	// Go does not say whether a variable is read before or after a call in the same expression.
	return mayFollow
}

// Unordered reports whether c is the body of a switch or a select in which code may run after code
// below it. The operands of all cases come before the statements of a select, or of a default clause.
// Loops, goto and defer are the only other ways to leave the order of the source.
func Unordered(c inspector.Cursor) bool {
	switch c.ParentEdgeKind() {
	case edge.SelectStmt_Body:
		return true
	case edge.SwitchStmt_Body:
		clauses := c.Node().(*ast.BlockStmt).List
		i := slices.IndexFunc(clauses, func(clause ast.Stmt) bool { return clause.(*ast.CaseClause).List == nil })
		return 0 <= i && i < len(clauses)-1
	}
	return false
}

// deadEnd returns the end of the innermost block in stack after which control leaves stack[0].
// It looks only through if statements, within which no jump can end.
func deadEnd(stack []ast.Node) token.Pos {
	end := token.NoPos
	for _, n := range stack {
		switch n := n.(type) {
		case *ast.IfStmt:
		case *ast.BlockStmt:
			if is.EndedByJump(n) {
				end = n.End()
			}
		default:
			return end
		}
	}
	return end
}
