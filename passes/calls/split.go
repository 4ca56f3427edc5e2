package calls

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
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A split is a call that cuts text into a slice of parts.
type split struct {
	inspector.Cursor
	call      *ast.CallExpr
	pkg, name string
	uses      []inspector.Cursor // the call, or else the uses of the variable that holds its result
}

var splitters = []string{"Split", "SplitN", "SplitAfter", "Fields"}

func (k checker) checkSplit(c inspector.Cursor, pkg, name string) {
	if !slices.Contains(splitters, name) {
		return
	}
	s := split{c, c.Node().(*ast.CallExpr), pkg, name, []inspector.Cursor{c}}
	if v := idiom.Temporary(k.Pass, c); v != nil {
		s.uses = nil
		for _, use := range k.Effects.Uses(v) {
			s.uses = append(s.uses, use.Ident)
		}
	}
	if len(s.uses) == 1 && s.uses[0].ParentEdgeKind() == edge.RangeStmt_X {
		k.checkRangeSplit(s)
	} else if k.src.Allows(s.call.Pos(), "go1.18") && k.hasSeparator(s) {
		k.checkCut(s)
	}
}

func (k checker) recordSplit(s split, purpose string, fix *rewrite.Fix, remedy string, clarity finding.Clarity) {
	cost := check.Cost{
		Rule: splitRule, Node: s.call, What: s.pkg + "." + s.name + " allocates a slice " + purpose,
		Price: finding.Price{Nanos: 40, Allocs: 1},
	}
	cost.Remedy, cost.Fix = fix.Offer(remedy, clarity)
	k.Record(cost)
}

// checkRangeSplit reports "for _, part := range strings.Split(...)".
func (k checker) checkRangeSplit(s split) {
	at := s.uses[0].Parent()
	loop := at.Node().(*ast.RangeStmt)
	if s.name == "SplitN" || !is.Blank(loop.Key) || !k.src.Allows(loop.Pos(), "go1.24") {
		return
	}
	if k.needsFrame(at) || !k.staysInlined(at) {
		return
	}
	fix := k.src.Fix(at, "Range over an iterator")
	code := fix.Qualified(s.pkg, s.name+"Seq") + k.src.Between(s.call.Lparen, s.call.End())
	if s.uses[0] != s.Cursor {
		if next, _ := s.Parent().NextSibling(); next != at {
			return // what lies between might change the operands
		}
		fix.DeleteStmt(s.Parent())
	}
	if loop.Value != nil {
		fix.ReplaceRange(loop.Key.Pos(), loop.Value.Pos(), "")
	}
	fix.Replace(loop.X, code)
	if s.pkg == "bytes" && slices.ContainsFunc(s.call.Args, func(e ast.Expr) bool { return k.changes(loop.Body, e) }) {
		fix.Unless("the loop changes the bytes, which the iterator reads as it goes")
	}
	k.recordSplit(s, "only to be ranged over", fix, "range over "+s.pkg+"."+s.name+"Seq", finding.AsClear)
}

// changes reports whether n can write to the bytes of e, which an iterator reads as it goes.
func (k checker) changes(n ast.Node, e ast.Expr) bool {
	if from, ok := typed.Converted(k.TypesInfo, e); ok && k.TypesInfo.Types[from].Value != nil {
		return false
	}
	return len(k.Effects.Writers(n, k.Effects.Elements(e))) > 0
}

// needsFrame reports whether the body of loop would work differently, or allocate, as a function.
func (k checker) needsFrame(loop inspector.Cursor) bool {
	for c := range effects.Body(loop).Preorder((*ast.CallExpr)(nil)) {
		if k.Effects.Builtin(c.Node().(ast.Expr)) == "recover" || c.ParentEdgeKind() == edge.DeferStmt_Call {
			return true
		}
	}
	return false
}

// The compiler inlines only the cheapest calls into a function of 5000 of its nodes. A node of syntax
// makes less than two of those.
const bigFunction = 2500

// staysInlined reports whether the compiler would inline an iterator at loop, and what it inlines in
// the body now. Two closures deep it stops, and the body of a range over a function is a closure.
func (k checker) staysInlined(loop inspector.Cursor) bool {
	depth := 0
	for c := range loop.Parent().Enclosing() {
		if k.isClosure(c) || k.rangesOverSplit(c) {
			depth++
		}
		if is.A[*ast.FuncDecl](c.Node()) && exceeds(c.Node(), bigFunction) {
			return false
		}
	}
	for c := range effects.Body(loop).Preorder((*ast.CallExpr)(nil)) {
		isDeep := depth > 0
		for outer := c.Parent(); outer != loop && !isDeep; outer = outer.Parent() {
			isDeep = k.isClosure(outer)
		}
		call := c.Node().(*ast.CallExpr)
		fn, tv := typed.Callee(k.TypesInfo, call), k.TypesInfo.Types[call.Fun]
		if isDeep && !tv.IsType() && !tv.IsBuiltin() && (fn == nil || k.Model.Inlinable(fn)) {
			return false
		}
	}
	return depth < 2
}

func (k checker) isClosure(c inspector.Cursor) bool {
	if c.ParentEdgeKind() == edge.RangeStmt_Body {
		return is.A[*types.Signature](k.Effects.Core(c.Parent().Node().(*ast.RangeStmt).X))
	}
	return c.ParentEdgeKind() == edge.FuncLit_Body
}

// rangesOverSplit reports whether c is the body of a loop that another fix may make a closure.
func (k checker) rangesOverSplit(c inspector.Cursor) bool {
	if c.ParentEdgeKind() != edge.RangeStmt_Body {
		return false
	}
	e := c.Parent().Node().(*ast.RangeStmt).X
	if v := k.Effects.Var(e); v != nil && !is.Global(v) {
		e, _ = k.Effects.Initializer(v)
	}
	return slices.Contains(splitters, typed.CalleeIn(k.TypesInfo, e, "strings")+typed.CalleeIn(k.TypesInfo, e, "bytes"))
}

func exceeds(n ast.Node, nodes int) bool {
	for range ast.Preorder(n) {
		if nodes--; nodes < 0 {
			return true
		}
	}
	return false
}

// hasSeparator reports whether s splits at a constant that is not empty, and at least once.
func (k checker) hasSeparator(s split) bool {
	if s.name != "Split" && s.name != "SplitN" || s.name == "SplitN" && k.integer(s.call.Args[2]) < 2 {
		return false
	}
	sep := s.call.Args[1]
	if from, ok := typed.Converted(k.TypesInfo, sep); ok {
		sep = from
	}
	text, _ := typed.String(k.TypesInfo, sep)
	return text != ""
}

// integer returns the value of a constant, or -1.
func (k checker) integer(e ast.Expr) int64 {
	if n, ok := typed.Integer(k.TypesInfo, e); ok {
		return n
	}
	return -1
}

// checkCut reports a split of which only the first part is read, or the two parts around the first
// separator.
func (k checker) checkCut(s split) {
	highest, counted := int64(0), false
	for _, use := range s.uses {
		switch part := k.partRead(use); {
		case part >= 0:
			highest = max(highest, part)
		case use != s.Cursor && use.ParentEdgeKind() == edge.CallExpr_Args && k.Effects.Builtin(use.Parent().Node().(ast.Expr)) == "len":
			counted = true
		default:
			return
		}
	}
	cut, fix := "use "+s.pkg+".Cut", k.src.Fix(s.Cursor, "Use Cut")
	if s.pkg == "bytes" {
		fix.Unless("a part is appended to, since Cut leaves it the capacity of the whole")
	}
	if highest == 1 && !counted {
		fix.Unless("a missing separator must panic")
	}
	switch {
	case highest == 0 && !counted:
		k.cutFirst(fix, s)
		k.recordSplit(s, "only for its first part", fix, cut, finding.AsClear)
	case highest <= 1 && s.name == "SplitN" && k.integer(s.call.Args[2]) == 2:
		k.recordSplit(s, "for two parts", fix, cut, finding.AsClear)
	case highest == 1 && k.wantsTwo(s):
		k.recordSplit(s, "for two parts", fix, cut+", and Contains on the rest to reject a third part", finding.Longer)
	}
}

// partRead returns i if use stands in use[i] for a constant i and is only read there, or else -1.
func (k checker) partRead(use inspector.Cursor) int64 {
	if use.ParentEdgeKind() != edge.IndexExpr_X {
		return -1
	}
	if _, access := k.Effects.AccessAt(use.Parent()); access.Has(effects.Written | effects.Addressed) {
		return -1
	}
	return k.integer(use.Parent().Node().(*ast.IndexExpr).Index)
}

// wantsTwo reports whether the parts are counted, and only to see if there are exactly two.
func (k checker) wantsTwo(s split) (counted bool) {
	for _, use := range s.uses {
		if use.ParentEdgeKind() != edge.CallExpr_Args {
			continue
		}
		test, ok := use.Parent().Parent().Node().(*ast.BinaryExpr)
		if !ok || test.Op != token.EQL && test.Op != token.NEQ || k.integer(test.Y) != 2 {
			return false
		}
		counted = true
	}
	return counted
}

// cutFirst turns "x := strings.Split(s, sep)[0]" into "x, _, _ := strings.Cut(s, sep)".
func (k checker) cutFirst(fix *rewrite.Fix, s split) {
	if assign, ok := idiom.Assignment(s.Parent()); ok && s.uses[0] == s.Cursor {
		fix.Insert(assign.Lhs[0].End(), ", _, _")
		fix.Replace(s.Parent().Node(), fix.Qualified(s.pkg, "Cut")+k.src.Between(s.call.Lparen, s.call.Args[1].End())+")")
	}
}
