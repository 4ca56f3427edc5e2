package convert

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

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
	free := slices.DeleteFunc(slices.Clone(uses), func(use effects.Use) bool { return !k.isFree(use) })
	cost := check.Cost{Rule: keyRule}
	if len(free) == len(uses) {
		if !k.staysSame(c, k.Effects.Elements(conversion.Args[0]), uses) {
			return
		}
		cost.Remedy, cost.Fix = k.convertAtUses(c, v, uses)
	} else {
		miss := k.missBranch(uses)
		if !miss.Valid() || !k.Effects.Pure(conversion.Args[0]) || !k.staysSame(c, k.Effects.Reads(conversion), uses[:1]) {
			return
		}
		cost.Remedy, cost.Fix = k.convertOnMiss(c, uses[0], miss)
	}
	k.record(conversion, cost)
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
	return k.isLookup(use) && k.hasSmallElement(use.Ident.Parent().Node().(*ast.IndexExpr))
}

// hasSmallElement reports whether a lookup is no slower with a conversion as its key. A large element is
// then copied whole, where it could have been read in place.
func (k checker) hasSmallElement(lookup *ast.IndexExpr) bool {
	const most = 128
	size, known := k.Model.Sizeof(k.Effects.Core(lookup.X).(*types.Map).Elem())
	return !known || size <= most
}

// staysSame reports whether region cannot change between the conversion at c and uses.
func (k checker) staysSame(c inspector.Cursor, region effects.Region, uses []effects.Use) bool {
	decl, last := c.Parent(), uses[len(uses)-1].Ident.Node().Pos()
	if !rewrite.InList(decl) || effects.TooLong(decl.Node().Pos(), last) {
		return false
	}
	return k.Effects.Overtaken(uses, region, effects.Following(decl, last)) == effects.Safe
}

// convertAtUses converts where v is used. It repeats the operand there if that is a plain name.
//
//	k := string(b)          k := string(next())     k := next()
//	m[k]    m[string(b)]    m[k]                    m[string(k)]
func (k checker) convertAtUses(c inspector.Cursor, v *types.Var, uses []effects.Use) (finding.Remedy, *analysis.SuggestedFix) {
	conversion := c.Node().(*ast.CallExpr)
	bytes, code := conversion.Args[0], k.src.Text(conversion)
	fix := k.src.Fix(c, "Convert where the string is used")
	text := "write " + code + " in place of " + v.Name()
	isVisible := func(use effects.Use) bool { return fix.At(use.Ident).SeesAll(conversion) }
	if k.Effects.Inert(bytes) && k.staysSame(c, k.Effects.Reads(bytes), uses) && all(uses, isVisible) {
		fix.DeleteStmt(c.Parent())
	} else {
		fix.Replace(conversion, k.src.Text(bytes))
		code = "string(" + v.Name() + ")"
		text = "keep the bytes in " + v.Name() + " and write " + code + " at each use"
	}
	for _, use := range uses {
		fix.At(use.Ident).Builtin("string")
		fix.Replace(use.Ident.Node(), code)
	}
	clarity := finding.Longer
	if len(uses) == 1 {
		clarity = finding.AsClear
	}
	return fix.Offer(text+", which copies nothing in a lookup or comparison", clarity)
}

func all(uses []effects.Use, holds func(effects.Use) bool) bool {
	return !slices.ContainsFunc(uses, func(use effects.Use) bool { return !holds(use) })
}

// missBranch returns the statement that runs first when the first use, a lookup, fails, provided that
// all other uses run only then:
//
//	if v, ok := m[k]; ok { return v }; ...
//	v, ok := m[k]; if !ok { ... }
func (k checker) missBranch(uses []effects.Use) (miss inspector.Cursor) {
	assign, ok := idiom.Assignment(uses[0].Ident.Parent())
	if !ok || len(assign.Lhs) != 2 || !k.isLookup(uses[0]) {
		return miss
	}
	at := uses[0].Ident.Parent().Parent()
	test := at.Parent()
	if at.ParentEdgeKind() != edge.IfStmt_Init {
		test, _ = at.NextSibling()
	}
	if !test.Valid() || !is.A[*ast.IfStmt](test.Node()) {
		return miss
	}
	branch := test.Node().(*ast.IfStmt)
	if branch.Init != nil && branch.Init != at.Node() {
		return miss
	}
	switch found := types.ExprString(assign.Lhs[1]); {
	case types.ExprString(branch.Cond) == "!"+found:
		miss, _ = test.ChildAt(edge.IfStmt_Body, -1).FirstChild()
	case types.ExprString(branch.Cond) != found:
	case is.A[*ast.BlockStmt](branch.Else):
		miss, _ = test.ChildAt(edge.IfStmt_Else, -1).FirstChild()
	case branch.Else == nil && is.EndedByJump(branch.Body):
		miss, _ = test.NextSibling()
	}
	follows := func(use effects.Use) bool {
		return use.Ident.Node().Pos() >= miss.Node().Pos() && miss.Parent().Contains(use.Ident)
	}
	if !miss.Valid() || len(uses) == 1 || !all(uses[1:], follows) {
		return inspector.Cursor{}
	}
	return miss
}

// convertOnMiss looks the bytes up directly, and moves the declaration at c down to miss.
func (k checker) convertOnMiss(c inspector.Cursor, lookup effects.Use, miss inspector.Cursor) (finding.Remedy, *analysis.SuggestedFix) {
	conversion, decl := c.Node().(*ast.CallExpr), c.Parent()
	fix := k.src.Fix(c, "Convert only when the lookup fails")
	next, _ := decl.NextSibling()
	if k.Effects.CanPanic(conversion) && next != rewrite.StatementAround(lookup.Ident) || k.src.Commented(decl) {
		fix.Refuse()
	}
	if !fix.At(lookup.Ident).SeesAll(conversion) || !fix.At(miss).SeesAll(conversion) {
		fix.Refuse()
	}
	if assign := lookup.Ident.Parent().Parent().Node(); k.Effects.MayChange(assign, conversion) {
		fix.Unless("the assignment changes the bytes")
	}
	for loop := range effects.Loops(miss) {
		if !loop.Contains(decl) {
			fix.Unless("it is often missing") // each iteration would convert anew
		}
	}
	fix.DeleteStmt(decl)
	fix.Replace(lookup.Ident.Node(), k.src.Text(conversion))
	fix.InsertBefore(miss, k.src.Text(decl.Node()))
	name := types.ExprString(lookup.Ident.Node().(ast.Expr))
	return fix.Offer("look up "+k.src.Text(conversion)+" directly, which copies nothing, and make "+name+" only when it is missing", finding.Longer)
}
