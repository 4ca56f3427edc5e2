package calls

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A pair is a split of which only the first two parts are read, and perhaps their number.
type pair struct {
	split
	reads   [2][]inspector.Cursor // each parts[0], and each parts[1]
	tests   map[ast.Node]bool     // each comparison of len(parts), and whether it holds for two parts
	order   []inspector.Cursor    // the keys of tests
	hasGoto bool
}

// checkCut reports a split that one Cut can stand for.
//
//	kv := strings.SplitN(s, "=", 2)     before, after, found := strings.Cut(s, "=")
//	if len(kv) == 2 {                   if found {
//		m[kv[0]] = kv[1]                    m[before] = after
func (k checker) checkCut(s split) (reported bool) {
	p, ok := k.pairOf(s)
	if !ok {
		return false
	}
	fix, purpose, remedy := k.src.Fix(s.Cursor, "Use Cut"), "for two parts", "use "+s.pkg+".Cut"
	if s.pkg == "bytes" && !k.onlyBorrowed(slices.Concat(p.reads[:]...)) {
		fix.Unless("a part is appended to or extended, since Cut leaves it the capacity of the whole")
	}
	clarity := finding.AsClear
	switch {
	case len(p.reads[1])+len(p.tests) == 0:
		purpose = "only for its first part"
	case k.limit(s) != 2:
		remedy, clarity = remedy+", and Contains on the rest to reject a third part", finding.Longer
	}
	if s.isNamed() {
		k.nameParts(fix, p)
	} else {
		k.cutFirst(fix, s)
	}
	k.recordSplit(s, purpose, fix, remedy, clarity)
	return true
}

func (k checker) onlyBorrowed(parts []inspector.Cursor) bool {
	return !slices.ContainsFunc(parts, func(c inspector.Cursor) bool { return !k.Effects.BorrowedWithinLength(c) })
}

// pairOf fails unless each read of the second part follows a test that there are two. Without
// one the index panics where Cut would give an empty part.
func (k checker) pairOf(s split) (pair, bool) {
	p := pair{split: s, tests: map[ast.Node]bool{}, hasGoto: k.Paths.HasGoto(s.call.Pos())}
	for _, use := range s.uses {
		if part := k.partRead(use); part == 0 || part == 1 {
			p.reads[part] = append(p.reads[part], use.Parent())
		} else if forTwo, ok := k.testsForTwo(s, use); ok && s.isNamed() {
			test := use.Parent().Parent()
			p.tests[test.Node()], p.order = forTwo, append(p.order, test)
		} else {
			return p, false
		}
	}
	return p, !slices.ContainsFunc(p.reads[1], func(read inspector.Cursor) bool { return !p.hasTwoAt(read) })
}

// partRead returns i if use stands in use[i] for a constant i and is only read there, or else -1.
func (k checker) partRead(use inspector.Cursor) int64 {
	if use.ParentEdgeKind() != edge.IndexExpr_X {
		return -1
	}
	if _, access := k.Effects.AccessAt(use.Parent()); access != effects.Read {
		return -1
	}
	return k.integer(use.Parent().Node().(*ast.IndexExpr).Index)
}

// testsForTwo reports whether use stands in a comparison of len(use) that tells two parts from any
// other number that s can make, and its outcome for two.
func (k checker) testsForTwo(s split, use inspector.Cursor) (forTwo, ok bool) {
	length := use.Parent()
	if use.ParentEdgeKind() != edge.CallExpr_Args || k.Effects.Builtin(length.Node().(ast.Expr)) != "len" {
		return false, false
	}
	test, _ := length.Parent().Node().(*ast.BinaryExpr)
	if test == nil || test.Op.Precedence() != token.EQL.Precedence() || k.integer(test.Y) < 0 {
		return false, false
	}
	holds := func(n int64) bool {
		return constant.Compare(constant.MakeInt64(n), test.Op, constant.MakeInt64(k.integer(test.Y)))
	}
	excludesMore := k.limit(s) == 2 || k.integer(test.Y) == 2 && holds(3) == holds(1)
	return holds(2), holds(1) != holds(2) && excludesMore && is.A[*types.Basic](k.TypesInfo.TypeOf(test))
}

// hasTwoAt reports whether a test has shown that there are two parts whenever c runs.
func (p pair) hasTwoAt(c inspector.Cursor) bool {
	for ; !c.Contains(p.Cursor); c = c.Parent() {
		switch parent := c.Parent().Node().(type) {
		case *ast.IfStmt:
			isBranch := c.Node() == parent.Body || c.Node() == parent.Else
			if isBranch && p.provesTwo(parent.Cond, c.Node() == parent.Body) {
				return true
			}
		case *ast.BinaryExpr:
			isOptional := c.Node() == parent.Y && is.ShortCircuit(parent)
			if isOptional && p.provesTwo(parent.X, parent.Op == token.LAND) {
				return true
			}
		}
		if rewrite.InList(c) && p.followsGuard(c) {
			return true
		}
	}
	return false
}

// followsGuard reports whether an earlier statement of its list leaves unless there are two parts.
func (p pair) followsGuard(stmt inspector.Cursor) bool {
	for _, test := range p.order {
		guard := rewrite.StatementAround(test)
		branch, ok := guard.Node().(*ast.IfStmt)
		if !ok || guard.Parent() != stmt.Parent() || branch.End() > stmt.Node().Pos() {
			continue
		}
		if is.EndedByJump(branch.Body) && p.provesTwo(branch.Cond, false) && !p.hasGoto {
			return true
		}
	}
	return false
}

// provesTwo reports whether there are two parts if cond has the given outcome.
func (p pair) provesTwo(cond ast.Expr, outcome bool) bool {
	e, ok := ast.Unparen(cond).(*ast.BinaryExpr)
	if forTwo, isTest := p.tests[e]; isTest || !ok {
		return isTest && forTwo == outcome
	}
	decidesBoth := is.ShortCircuit(e) && outcome == (e.Op == token.LAND)
	return decidesBoth && (p.provesTwo(e.X, outcome) || p.provesTwo(e.Y, outcome))
}

// nameParts replaces the variable of parts by the results of Cut.
func (k checker) nameParts(fix *rewrite.Fix, p pair) {
	before, after, found := "_", "_", "_"
	canHaveMore := k.limit(p.split) != 2
	if len(p.reads[0]) > 0 {
		before = fix.Fresh("before", "head")
	}
	if len(p.reads[1]) > 0 || canHaveMore && len(p.tests) > 0 {
		after = fix.Fresh("after", "tail")
	}
	if len(p.tests) > 0 {
		found = fix.Fresh("found", "ok")
	}
	fix.Replace(p.Parent().Node(), before+", "+after+", "+found+" := "+k.spellCut(fix, p.split, k.src.Text(p.call.Args[0])))
	for i, name := range []string{before, after} {
		for _, read := range p.reads[i] {
			fix.Replace(read.Node(), name)
		}
	}
	two, other := found, "!"+found
	if canHaveMore && len(p.tests) > 0 {
		if p.pkg == "bytes" || k.Effects.Viewed(p.call.Args[0]) != nil {
			fix.Unless("the bytes change before the parts are counted")
		}
		if slices.ContainsFunc(p.order, p.isRepeated) {
			fix.Refuse() // each iteration would search the rest
		}
		third := fix.Qualified(p.pkg, "Contains") + "(" + after + ", " + k.src.Text(p.call.Args[1]) + ")"
		two, other = two+" && !"+third, other+" || "+third
	}
	for _, test := range p.order {
		if p.tests[test.Node()] {
			fix.ReplaceExpr(test, two)
		} else {
			fix.ReplaceExpr(test, other)
		}
	}
}

// isRepeated reports whether a loop repeats c, and not the split.
func (p pair) isRepeated(c inspector.Cursor) bool {
	for loop := range effects.Loops(c) {
		return !loop.Contains(p.Cursor)
	}
	return false
}

// cutFirst replaces strings.Split(s, sep)[0]. Cut has three results, so it needs an assignment.
func (k checker) cutFirst(fix *rewrite.Fix, s split) {
	part, cut := s.Parent(), k.spellCut(fix, s, k.src.Text(s.call.Args[0]))
	if assign, ok := idiom.Assignment(part); ok {
		fix.Insert(assign.Lhs[0].End(), ", _, _")
		fix.Replace(part.Node(), cut)
	} else if k.Effects.RunsFirst(s.Cursor) {
		first := fix.Fresh("first", "head")
		fix.InsertBefore(rewrite.StatementAround(part), first+", _, _ := "+cut)
		fix.Replace(part.Node(), first)
	}
}
