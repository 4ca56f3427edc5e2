package convert

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// reach is how many statements after a conversion may use it for it to count as a temporary.
const reach = 8

// checkKey reports "k := string(b)" where converting at each use would copy nothing, or would copy
// only when a lookup fails.
func (k checker) checkKey(c inspector.Cursor) {
	v := idiom.Temporary(k.Pass, c)
	if v == nil {
		return
	}
	conversion, uses := c.Node().(*ast.CallExpr), k.Effects.Uses(v)
	if len(uses) == 1 && k.isLookup(uses[0]) {
		return // the compiler sees through this one
	}
	code := k.src.Text(conversion)
	switch needed := slices.DeleteFunc(slices.Clone(uses), k.isFree); {
	case !k.staysSame(c.Parent(), conversion.Args[0], uses):
	case len(needed) == 0:
		fix := k.src.Fix(c, "Convert where the string is used")
		k.inline(fix, c, uses)
		worth := finding.Cost
		if len(uses) == 1 {
			worth = finding.Waste
		}
		remedy := "write " + code + " in place of " + v.Name() + ", which copies nothing in a lookup or comparison"
		k.record(conversion, check.Cost{Rule: keyRule, Worth: worth, Advice: remedy, Fix: fix.Build()})
	case k.isLookup(uses[0]) && k.onlyOnMiss(uses[0], needed):
		remedy := "look up " + code + " directly, which copies nothing, and make " + v.Name() + " only when it is missing"
		k.record(conversion, check.Cost{Rule: keyRule, Advice: remedy})
	}
}

func (k checker) isLookup(use effects.Use) bool {
	if use.Ident.ParentEdgeKind() != edge.IndexExpr_Index {
		return false
	}
	index := use.Ident.Parent()
	m, ok := k.Effects.Core(index.Node().(*ast.IndexExpr).X).(*types.Map)
	for index.ParentEdgeKind() == edge.ParenExpr_X {
		index = index.Parent()
	}
	stored := slices.Contains([]edge.Kind{edge.AssignStmt_Lhs, edge.IncDecStmt_X, edge.RangeStmt_Key, edge.RangeStmt_Value}, index.ParentEdgeKind())
	return ok && is.String(m.Key()) && !stored
}

// isFree reports whether string(b) would share the bytes in place of a use.
func (k checker) isFree(use effects.Use) bool {
	switch parent := use.Ident.Parent().Node().(type) {
	case *ast.BinaryExpr:
		isString := func(e ast.Expr) bool { return is.String(k.TypesInfo.TypeOf(e)) && k.Effects.Pure(e) }
		return parent.Op != token.ADD && isString(parent.X) && isString(parent.Y)
	case *ast.SwitchStmt:
		return !slices.ContainsFunc(parent.Body.List, func(clause ast.Stmt) bool {
			return slices.ContainsFunc(clause.(*ast.CaseClause).List, func(e ast.Expr) bool { return k.TypesInfo.Types[e].Value == nil })
		})
	}
	return k.isLookup(use)
}

// staysSame reports whether the bytes cannot change between decl and the uses that would read them.
func (k checker) staysSame(decl inspector.Cursor, bytes ast.Expr, uses []effects.Use) bool {
	var last inspector.Cursor
	for _, use := range uses {
		if k.isFree(use) {
			last = use.Ident
		}
	}
	if !last.Valid() || !rewrite.InList(decl) || k.Effects.HasGoto(decl) {
		return false
	}
	region := k.Effects.Elements(bytes)
	if k.Effects.Pure(bytes) {
		region = append(region, k.Effects.Reads(bytes)...)
	}
	stmt := decl
	for range reach {
		stmt, _ = stmt.NextSibling()
		holdsLast := stmt.Contains(last)
		for _, writer := range k.Effects.Writers(stmt.Node(), region) {
			if !holdsLast || precedes(writer, last, stmt) {
				return false
			}
		}
		if holdsLast {
			return true
		}
	}
	return false
}

// precedes reports whether writer can run before use, when both lie in stmt.
func precedes(writer ast.Node, use, stmt inspector.Cursor) bool {
	for loop := range effects.Loops(use) {
		if stmt.Contains(loop) {
			return true
		}
	}
	own := use
	for _, ok := own.Node().(ast.Expr); ok; _, ok = own.Node().(ast.Expr) {
		use, own = own, own.Parent()
	}
	// An operation that takes the use as an operand follows it. Any other call in the expression may not.
	return !is.Within(use.Node(), writer) && writer.Pos() < use.Node().End()
}

// onlyOnMiss reports whether the uses that need a copy run only when the lookup has failed:
//
//	if v, ok := m[k]; ok { return v }; ...
//	v, ok := m[k]; if !ok { ... }
func (k checker) onlyOnMiss(lookup effects.Use, needed []effects.Use) bool {
	assign, ok := idiom.Assignment(lookup.Ident.Parent())
	if !ok || len(assign.Lhs) != 2 {
		return false
	}
	at := lookup.Ident.Parent().Parent()
	test := at.Parent()
	if at.ParentEdgeKind() != edge.IfStmt_Init {
		if test, ok = at.NextSibling(); !ok {
			return false
		}
	}
	branch, ok := test.Node().(*ast.IfStmt)
	if !ok {
		return false
	}
	first, last := needed[0].Ident.Node().Pos(), needed[len(needed)-1].Ident.Node().Pos()
	switch found := types.ExprString(assign.Lhs[1]); types.ExprString(branch.Cond) {
	case "!" + found:
		return branch.Body.Pos() < first && last < branch.Body.End()
	case found:
		return branch.Body.End() < first && (is.EndedByJump(branch.Body) || last < branch.End())
	}
	return false
}

// inline puts the conversion at c in place of each use of the variable that it initialises.
func (k checker) inline(fix *rewrite.Fix, c inspector.Cursor, uses []effects.Use) {
	conversion := c.Node().(*ast.CallExpr)
	if !k.Effects.Inert(conversion.Args[0]) {
		fix.Refuse()
	}
	fix.DeleteStmt(c.Parent())
	for _, use := range uses {
		fix.At(use.Ident).Move(conversion, use.Ident.Node())
	}
}
