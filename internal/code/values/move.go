package values

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// Change grades the risk that e has another value at to than at the start of the statement from,
// whose list holds to. It is Seen unless e is a pure computation, or a literal or a call of make or
// new that holds such ones.
func (v *Values) Change(e ast.Expr, from, to inspector.Cursor) effects.Risk {
	region, pure := v.reads(e)
	nodes, direct := between(from, to)
	if !pure || !direct || v.paths.HasGoto(e.Pos()) {
		return effects.Seen
	}
	risk := effects.Safe
	for _, n := range nodes {
		for _, writer := range v.effects.Writers(n, region) {
			risk = max(risk, writer.Risk)
		}
	}
	return risk
}

func (v *Values) reads(e ast.Expr) (region effects.Region, pure bool) {
	parts, creates := v.parts(e)
	if creates {
		for _, part := range parts {
			more, pure := v.reads(part)
			if !pure {
				return nil, false
			}
			region = append(region, more...)
		}
		return region, true
	}
	if v.effects.CreatesNothing(e) && !is.A[*ast.FuncLit](ast.Unparen(e)) {
		return v.effects.Reads(e), true
	}
	inputs, pure := v.Inputs(e)
	region = v.memory(inputs)
	for _, input := range inputs {
		if v.takesSnapshot(e) || !v.lasts(input) {
			region = append(region, v.effects.Backing(input)...)
		}
	}
	return region, pure
}

// takesSnapshot reports whether e clones or converts a string, which says that the string does not last.
func (v *Values) takesSnapshot(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		_, converts := typed.Converted(v.info, n)
		if converts && is.A[*types.Slice](v.effects.Core(n.(ast.Expr))) || typed.CalleeIn(v.info, n, "strings") == "Clone" {
			return true
		}
	}
	return false
}

// lasts reports whether the string e is a parameter or a range variable, which is taken to keep its
// text within its scope. A framework may overwrite any other at its next call.
func (v *Values) lasts(e ast.Expr) bool {
	variable := v.effects.Var(e)
	if variable == nil || !v.effects.Fixed(variable) {
		return false
	}
	def, _ := v.effects.Def(variable)
	return is.Global(variable) || def.Valid() && (is.A[*ast.Field](def.Parent().Node()) || is.A[*ast.RangeStmt](def.Parent().Node()))
}

// parts returns the operands of e, if it creates a value from them.
func (v *Values) parts(e ast.Expr) (parts []ast.Expr, creates bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.AND && is.A[*ast.CompositeLit](e.X) {
			return v.parts(e.X)
		}
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			pair, ok := element.(*ast.KeyValueExpr)
			switch {
			case !ok:
				parts = append(parts, element)
			case is.A[*types.Map](v.effects.Core(e)):
				parts = append(parts, pair.Key, pair.Value)
			default:
				parts = append(parts, pair.Value)
			}
		}
		return parts, true
	case *ast.CallExpr:
		if builtin := v.effects.Builtin(e); builtin == "make" || builtin == "new" {
			return slices.DeleteFunc(slices.Clone(e.Args), func(arg ast.Expr) bool { return v.info.Types[arg].IsType() }), true
		}
	}
	return nil, false
}

// between returns the nodes that can run from the start of from until to has its value. It fails if
// to is in a func literal, which may run at any time, or is far away.
func between(from, to inspector.Cursor) (nodes []ast.Node, ok bool) {
	if effects.TooLong(from.Node().Pos(), to.Node().End()) {
		return nil, false
	}
	for c := to; c != from.Parent(); c = c.Parent() {
		switch c.ParentEdgeKind() {
		case edge.FuncLit_Body, edge.FuncDecl_Body:
			return nil, false
		case edge.ForStmt_Cond, edge.ForStmt_Post, edge.ForStmt_Body, edge.RangeStmt_Body:
			nodes = append(nodes, c.Parent().Node())
		}
		if effects.Unordered(c) {
			nodes = append(nodes, c.Node())
		}
		// Go does not say in which order the operands of one statement are read.
		isOperand := is.A[ast.Expr](c.Node()) && !isHeader(c)
		for sibling := range c.Parent().Children() {
			n := sibling.Node()
			mayPrecede := isOperand || n.Pos() < c.Node().Pos()
			if sibling != c && mayPrecede && n.Pos() >= from.Node().Pos() {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes, true
}

// isHeader reports whether the expression at c belongs to a statement with a body.
func isHeader(c inspector.Cursor) bool {
	switch c.ParentEdgeKind() {
	case edge.IfStmt_Cond, edge.SwitchStmt_Tag, edge.RangeStmt_X, edge.CaseClause_List:
		return true
	}
	return false
}
