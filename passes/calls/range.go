package calls

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// checkRangeSplit reports "for _, part := range strings.Split(...)".
func (k checker) checkRangeSplit(s split) {
	at := s.uses[0].Parent()
	loop := at.Node().(*ast.RangeStmt)
	fix := k.src.Fix(at, "Split as the loop goes")
	if s.isNamed() {
		if !k.movesTo(s, at) {
			return
		}
		fix.DeleteStmt(s.Parent())
	}
	if len(k.Effects.Writers(loop.Body, k.Effects.Viewed(s.call.Args[0]))) > 0 {
		fix.Unless("the loop overwrites the bytes of the string")
	}
	const purpose = "only to be ranged over"
	hasIterator := is.Blank(loop.Key) && k.src.Allows(loop.Pos(), "go1.24")
	canIterate := hasIterator && !k.capturesGrownSlice(at) && !k.movesVariable(at)
	if canIterate && (k.needsFrame(at) || !k.staysInlined(at)) {
		return
	}
	if !canIterate || !k.Effects.IgnoresFrames(loop.Body) {
		if v, _ := k.collector(at); v == nil && k.cutAsLoopGoes(fix, s, at) { // a collector needs their number
			k.recordSplit(s, purpose, fix, "take one part at a time with strings.Cut", finding.Obscure)
			return
		}
		if !canIterate {
			return
		}
		fix.Unless("a callee counts its callers, since the body becomes a function")
	}
	if s.name == "Fields" {
		fix.Refuse() // it saves the slice, but reads long fields a fifth more slowly
	}
	if loop.Value != nil {
		fix.ReplaceRange(loop.Key.Pos(), loop.Value.Pos(), "")
	}
	fix.Replace(loop.X, fix.Qualified(s.pkg, s.name+"Seq")+k.src.Between(s.call.Lparen, s.call.End()))
	if s.pkg == "bytes" && slices.ContainsFunc(s.call.Args, func(e ast.Expr) bool { return k.changes(loop.Body, e) }) {
		fix.Unless("the loop changes the bytes, which the iterator reads as it goes")
	}
	if s.pkg == "bytes" && s.name != "Fields" && !k.onlyBorrowsPart(loop) {
		fix.Unless("the last part is appended to or extended, since it loses its spare capacity")
	}
	k.recordSplit(s, purpose, fix, "range over "+s.pkg+"."+s.name+"Seq", finding.AsClear)
}

// onlyBorrowsPart reports whether nothing can depend on the capacity of the parts that loop visits.
func (k checker) onlyBorrowsPart(loop *ast.RangeStmt) bool {
	if is.Blank(loop.Value) {
		return true
	}
	return loop.Tok == token.DEFINE && !slices.ContainsFunc(k.Effects.Uses(k.Effects.Var(loop.Value)), func(use effects.Use) bool {
		return !k.onlyBorrowed([]inspector.Cursor{use.Ident})
	})
}

// movesTo reports whether s, which a variable holds, may be evaluated at loop instead.
func (k checker) movesTo(s split, loop inspector.Cursor) bool {
	decl := s.Parent()
	if decl.Parent() != loop.Parent() || effects.TooLong(decl.Node().Pos(), loop.Node().Pos()) {
		return false
	}
	between := effects.Following(decl, loop.Node().Pos()-1)
	return len(between.List) == 0 || s.pkg == "strings" && !slices.ContainsFunc(s.call.Args, func(arg ast.Expr) bool {
		return !k.Effects.CanMove(arg, between)
	})
}

// cutAsLoopGoes serves where an iterator cannot, as before Go 1.24 or with an index.
//
//	for i, part := range strings.Split(s, ",") {    for i, part, rest, more := 0, "", s, true; more; i++ {
//	                                                    part, rest, more = strings.Cut(rest, ",")
func (k checker) cutAsLoopGoes(fix *rewrite.Fix, s split, at inspector.Cursor) bool {
	loop := at.Node().(*ast.RangeStmt)
	first, hasBody := effects.Body(at).FirstChild()
	if s.pkg != "strings" || !k.canCut(s) || !hasBody {
		return false
	}
	if loop.Tok != token.DEFINE || is.Blank(loop.Value) {
		return false
	}
	part, rest, more := k.src.Text(loop.Value), fix.Fresh("rest"), fix.Fresh("more")
	names, values, post := part+", "+rest+", "+more, `"", `+k.src.Text(s.call.Args[0])+", "+fix.Builtin("true"), ""
	if !is.Blank(loop.Key) {
		if k.Effects.Access(k.Effects.Var(loop.Key)) != effects.Read {
			return false // the range would not see a change of the index
		}
		index := k.src.Text(loop.Key)
		names, values, post = index+", "+names, "0, "+values, index+"++ "
	}
	if k.Effects.Access(k.Effects.Var(loop.Value)).Has(effects.Addressed | effects.Captured) {
		return false // it would be allocated once more
	}
	// The text may be named as the part is. It stays outside that scope, and must pass no other declaration.
	next, _ := s.Parent().NextSibling()
	if is.A[*ast.BasicLit](s.call.Args[1]) && (!s.isNamed() || next == at) {
		fix.Redeclare(part)
	}
	fix.ReplaceRange(loop.Key.Pos(), loop.Body.Lbrace, names+" := "+values+"; "+more+"; "+post)
	fix.InsertBefore(first, part+", "+rest+", "+more+" = "+k.spellCut(fix, s, rest))
	return true
}

// checkCollected reports a new slice that gets one element for each part of a SplitSeq.
func (k checker) checkCollected(c inspector.Cursor, fn *types.Func) {
	s := split{Cursor: c, call: c.Node().(*ast.CallExpr), pkg: fn.Pkg().Path(), name: "Split"}
	if !is.A[*ast.RangeStmt](c.Parent().Node()) || !k.canCut(s) || !k.Effects.CanRepeat(s.call.Args[0]) {
		return
	}
	v, grow := k.collector(c.Parent())
	if v == nil {
		return
	}
	decl, _ := idiom.SoleDeclaration(k.Pass, v)
	if next, _ := decl.NextSibling(); next != c.Parent() {
		return
	}
	count := s.pkg + ".Count" + k.src.Between(s.call.Lparen, s.call.End()) + "+1"
	k.Record(check.Cost{
		Rule: splitRule, Node: grow.Rhs[0], Subject: v.Name(),
		What: "append reallocates " + v.Name() + " as the parts are collected", Price: finding.Price{Nanos: 60, Allocs: 2},
		Remedy: finding.Conditional("make it with capacity " + count + ", if the loop seldom stops early and nothing is appended afterwards"),
	})
}

// collector returns a slice that gets one element on each iteration of loop, and the append.
func (k checker) collector(loop inspector.Cursor) (*types.Var, *ast.AssignStmt) {
	for stmt := range effects.Body(loop).Children() {
		if v := k.grownOnlyAt(stmt); v != nil && !k.Paths.Skips(loop.Node(), stmt.Node().Pos()) {
			return v, stmt.Node().(*ast.AssignStmt)
		}
	}
	return nil, nil
}

// grownOnlyAt returns v, if it is declared by "var v []T" and assigned only by stmt, "v = append(v, x)".
func (k checker) grownOnlyAt(stmt inspector.Cursor) *types.Var {
	assign, ok := stmt.Node().(*ast.AssignStmt)
	if !ok || assign.Tok != token.ASSIGN || k.Effects.Builtin(assign.Rhs[0]) != "append" {
		return nil
	}
	call, v := ast.Unparen(assign.Rhs[0]).(*ast.CallExpr), k.Effects.Var(assign.Lhs[0])
	addsOne := len(call.Args) == 2 && !call.Ellipsis.IsValid() && k.Effects.Var(call.Args[0]) == v
	if v == nil || v.Kind() != types.LocalVar || !addsOne {
		return nil
	}
	loop := stmt.Parent().Parent().Node()
	value, _ := k.Effects.Initializer(v)
	_, alone := idiom.SoleDeclaration(k.Pass, v)
	changedLater := slices.ContainsFunc(k.Effects.Uses(v), func(use effects.Use) bool {
		return use.Access.Has(effects.Written|effects.Addressed|effects.Detached) && !stmt.Contains(use.Ident)
	})
	if startsNil := alone && value == nil; !startsNil || changedLater || len(k.Effects.UsesIn(v, loop)) != 2 {
		return nil
	}
	return v
}
