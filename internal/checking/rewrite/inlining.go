package rewrite

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/inline"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
)

// losesInlining reports whether the edits may take a function over the compiler's budget for inlining,
// and its callers would then allocate more.
func (f *Fix) losesInlining() bool {
	if f.enlargesLocalFunc() {
		return true
	}
	decl, ok := topLevel(f.at).Node().(*ast.FuncDecl)
	if !ok {
		return false
	}
	fn, ok := f.src.pass.TypesInfo.Defs[decl.Name].(*types.Func)
	if !ok || !f.src.model.Inlinable(fn) || !f.gainsByInlining(fn, decl) {
		return false
	}
	file, err := parser.ParseFile(token.NewFileSet(), "", "package _;"+f.edited(decl), parser.SkipObjectResolution)
	if err != nil {
		return true
	}
	before, after := f.measure(decl.Body), f.measure(file.Decls[0].(*ast.FuncDecl).Body)
	added := after.nodes - before.nodes
	if after.hasMoreCalls(before) {
		return true
	}
	for callee, n := range before.calls {
		if n > after.calls[callee] {
			added -= f.surcharge(decl, callee)
		}
	}
	// Earlier fixes of the check may be applied along with this one.
	unit := f.src.function(f.at)
	if f.src.model.InliningCost(fn)+unit.grown+added > inline.Budget {
		return true
	}
	unit.grown += max(added, 0)
	return false
}

// enlargesLocalFunc is losesInlining for a func literal that a variable holds. The model has no cost for
// it, so any new call may be too much, if it is small and makes something that could stay with its caller.
func (f *Fix) enlargesLocalFunc() bool {
	for at := range f.at.Enclosing((*ast.FuncLit)(nil)) {
		literal := at.Node().(*ast.FuncLit)
		if kind := at.ParentEdgeKind(); kind != edge.AssignStmt_Rhs && kind != edge.ValueSpec_Values {
			continue
		}
		before := f.measure(literal.Body)
		if before.nodes > 2*inline.Budget || !f.makesObject(literal) {
			continue
		}
		edited, err := parser.ParseExpr(f.edited(literal))
		if after, ok := edited.(*ast.FuncLit); err != nil || !ok || f.measure(after.Body).hasMoreCalls(before) {
			return true
		}
	}
	return false
}

// makesObject reports whether literal takes an address, makes a composite value or may box a result.
func (f *Fix) makesObject(literal *ast.FuncLit) bool {
	info := f.src.pass.TypesInfo
	for result := range info.TypeOf(literal).(*types.Signature).Results().Variables() {
		if iface, ok := result.Type().Underlying().(*types.Interface); ok && iface.Empty() {
			return true
		}
	}
	return slices.ContainsFunc(slices.Collect(ast.Preorder(literal.Body)), func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CompositeLit, *ast.FuncLit:
			return true
		case *ast.UnaryExpr:
			return n.Op == token.AND
		case *ast.CallExpr:
			name := typed.Builtin(info, n)
			return name == "new" || name == "make"
		}
		return false
	})
}

// edited returns the text of n with the edits inside it.
func (f *Fix) edited(n ast.Node) string {
	text, pos := "", n.Pos()
	for _, e := range f.edits {
		if n.Pos() < e.pos && e.end < n.End() {
			text, pos = text+f.file.between(pos, e.pos)+e.text, e.end
		}
	}
	return text + f.file.between(pos, n.End())
}

// gainsByInlining reports whether a caller that inlines fn may keep on its stack something that the
// edits leave in place: what fn returns, or what it passes to a callee that only the caller knows.
func (f *Fix) gainsByInlining(fn *types.Func, decl *ast.FuncDecl) bool {
	function := f.src.model.Function(fn)
	if function == nil || function.Graph == nil {
		return false
	}
	for a := range function.Inventory() {
		isReplaced := a.Node != nil && f.replaces(a.Node.Pos()) && f.replaces(a.Node.End()-1)
		isRemoved := isReplaced && a.Kind != flow.Box // the new expression is boxed in its turn
		switch {
		case a.Kind == flow.Dynamic && !a.Later:
			return true
		case a.Site == nil || isRemoved:
		case a.Kind == flow.Growth && decl.Type.Results != nil:
			return true // it may start in 32 bytes of the caller's stack
		case !function.Graph.Returned(a.Site.Cell) || f.repeats(a.Node):
		case a.Kind == flow.Text && f.repeats(f.at.Node()) && !f.hasCaller(fn):
			// At stake are 32 bytes in another package, against a saving on every iteration.
		default:
			return true
		}
	}
	return false
}

// hasCaller reports whether the package mentions fn outside its tests.
func (f *Fix) hasCaller(fn *types.Func) bool {
	return f.src.inlinable.For(fn.Pos()).Has(f.src.survey.Key(fn))
}

// noteInlinable notes the mentions of the package's functions that can be inlined.
func (s *Source) noteInlinable(note survey.Noter) {
	for _, file := range s.pass.Files {
		for _, decl := range file.Decls {
			if !s.survey.Covers(decl.Pos()) {
				continue
			}
			for n := range ast.Preorder(decl) {
				name, _ := n.(*ast.Ident)
				if name == nil {
					continue
				}
				if fn, ok := s.pass.TypesInfo.Uses[name].(*types.Func); ok && fn.Pkg() == s.pass.Pkg && s.model.Inlinable(fn.Origin()) {
					note(name.Pos(), s.survey.Key(fn), "")
				}
			}
		}
	}
}

// repeats reports whether n is in a loop, whose allocations no caller could keep on its stack.
func (f *Fix) repeats(n ast.Node) bool {
	if c, ok := topLevel(f.at).FindNode(n); ok {
		for range effects.Loops(c) {
			return true
		}
	}
	return false
}

// A size is what the syntax of a body tells of its cost.
type size struct {
	nodes int
	calls map[string]int // by callee, without built-ins and conversions
}

// hasMoreCalls reports whether s has a call that before lacks. Without types there is no telling its
// cost, and one call may take all the budget.
func (s size) hasMoreCalls(before size) bool {
	for callee, n := range s.calls {
		if n > before.calls[callee] {
			return true
		}
	}
	return false
}

// measure counts about as the compiler does, so that the difference between two versions is near its own.
func (f *Fix) measure(body *ast.BlockStmt) size {
	const literal, declaration = 16, 2
	s := size{calls: map[string]int{}}
	ast.Inspect(body, func(n ast.Node) bool {
		switch n := n.(type) {
		case nil, *ast.BlockStmt, *ast.ParenExpr, *ast.ExprStmt:
			return true
		case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
			return false
		case *ast.FuncLit:
			s.nodes += literal
			return false
		case *ast.AssignStmt:
			if n.Tok == token.DEFINE {
				s.nodes += declaration * len(n.Lhs)
			}
		case *ast.CallExpr:
			if f.isCall(n) {
				s.calls[types.ExprString(n.Fun)]++
			} else if is.A[*ast.Ident](n.Fun) {
				s.nodes-- // for its name
			}
		}
		s.nodes++
		return true
	})
	return s
}

// isCall is false for what is plainly a built-in or a conversion.
func (f *Fix) isCall(call *ast.CallExpr) bool {
	if name, ok := call.Fun.(*ast.Ident); ok {
		obj := f.lookup(name.Name)
		return !is.A[*types.Builtin](obj) && !is.A[*types.TypeName](obj)
	}
	return !is.A[*ast.ArrayType](call.Fun)
}

// surcharge returns what the compiler charges decl for a call of callee, or 0 if that is not known.
func (f *Fix) surcharge(decl *ast.FuncDecl, callee string) int {
	nodes := slices.Collect(ast.Preorder(decl.Body))
	i := slices.IndexFunc(nodes, func(n ast.Node) bool {
		call, ok := n.(*ast.CallExpr)
		return ok && types.ExprString(call.Fun) == callee
	})
	fn := typed.Callee(f.src.pass.TypesInfo, nodes[i])
	if fn == nil {
		return 0
	}
	return min(f.src.model.InliningCost(fn), inline.CallCost)
}
