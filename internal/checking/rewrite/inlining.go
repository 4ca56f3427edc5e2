package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"math"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/inline"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
)

// A margin is what fixes may still add to a function or a closure before the compiler inlines less.
// Those of one check share it. A host that applies fixes of several checks must do so in separate rounds.
type margin struct {
	cost  int // until its calls are no longer inlined
	nodes int // until it is so big that the calls in it are not
}

const unlimited = math.MaxInt / 2

// losesInlining reports whether the edits may cost some inlining that keeps an object off the heap.
func (f *Fix) losesInlining() bool {
	if f.src.mayEnlargeCaller(topLevel(f.at).Node()) {
		return true
	}
	spent := map[*margin]margin{}
	for at := range f.at.Enclosing((*ast.FuncDecl)(nil), (*ast.FuncLit)(nil), (*ast.RangeStmt)(nil)) {
		left := f.src.margin(at)
		if left == nil {
			continue
		}
		added := margin{nodes: f.mostNodes()}
		if left.cost != unlimited && f.needsInlining(at) {
			added.cost = max(f.addedCost(at), 0)
		}
		if added.cost > left.cost || added.nodes > left.nodes {
			return true
		}
		spent[left] = added
	}
	for left, added := range spent {
		left.cost, left.nodes = left.cost-added.cost, left.nodes-added.nodes
	}
	return false
}

// mayEnlargeCaller reports whether decl is just too large to be inlined, and a caller relies on being so itself.
// Once a fix has shrunk it, that caller is charged its whole cost, which can be more than that of a call.
func (s *Source) mayEnlargeCaller(decl ast.Node) bool {
	if s.signature(decl) == nil {
		return false
	}
	fn := s.pass.TypesInfo.Defs[decl.(*ast.FuncDecl).Name].(*types.Func)
	cost := s.model.InliningCost(fn)
	return inline.Budget < cost && cost <= inline.SummaryLimit && s.callers.For(fn.Pos()).Has(byConstructor+s.survey.Key(fn))
}

// margin returns that of the function, literal or loop at, or nil if the compiler makes no function of it.
func (s *Source) margin(at inspector.Cursor) *margin {
	margins, info := s.function(at).margins, s.pass.TypesInfo
	if m, known := margins[at.Node()]; known {
		return m
	}
	function := at
	if is.RangeOverFunc(info, at.Node()) {
		function, _ = effects.Func(at)
	}
	signature := s.signature(function.Node())
	if signature == nil {
		return nil
	}
	m := &margin{nodes: s.model.Estimate(func(e *inline.Estimator) int { return e.UntilBig(effects.Body(at).Node().(*ast.BlockStmt), signature) })}
	switch n := at.Node().(type) {
	case *ast.FuncDecl:
		fn := info.Defs[n.Name].(*types.Func)
		m.cost = inline.Budget - s.model.InliningCost(fn)
		if m.cost > 0 && s.hasInlinedCaller(fn) {
			m.cost = 0 // its cost is part of that caller's
		}
	case *ast.FuncLit:
		cost := s.model.Estimate(func(e *inline.Estimator) int { return e.Literal(n) })
		if m.cost = inline.LiteralBudget(inline.Budget, false) - cost; m.cost < 0 || at.ParentEdgeKind() == edge.CallExpr_Fun {
			m.cost = inline.LiteralBudget(inline.Budget, true) - cost
		}
	case *ast.RangeStmt:
		m.cost = inline.LiteralBudget(inline.Budget, true) - s.model.Estimate(func(e *inline.Estimator) int { return e.RangeBody(n, signature) })
	}
	// Past a limit there is nothing left to lose.
	if m.cost < 0 {
		m.cost = unlimited
	}
	if m.nodes <= 0 {
		m.nodes = unlimited
	}
	margins[at.Node()] = m
	return m
}

// signature returns that of a function or a literal with a body, or nil.
func (s *Source) signature(function ast.Node) *types.Signature {
	switch n := function.(type) {
	case *ast.FuncDecl:
		if fn, ok := s.pass.TypesInfo.Defs[n.Name].(*types.Func); ok && n.Body != nil && fn.Name() != "_" {
			return fn.Signature()
		}
	case *ast.FuncLit:
		return s.pass.TypesInfo.TypeOf(n).(*types.Signature)
	}
	return nil
}

// needsInlining reports whether something may be on the stack only because the function, literal or loop at is inlined.
func (f *Fix) needsInlining(at inspector.Cursor) bool {
	switch n := at.Node().(type) {
	case *ast.FuncDecl:
		fn := f.src.pass.TypesInfo.Defs[n.Name].(*types.Func)
		return f.gainsByInlining(fn, n) || f.src.hasInlinedCaller(fn)
	case *ast.FuncLit:
		return !f.src.isOpaque(at) && f.src.mayHandOut(at)
	}
	return true
}

// isOpaque reports whether the func literal at goes where the compiler does not follow it to its calls.
func (s *Source) isOpaque(at inspector.Cursor) bool {
	switch kind, i := at.ParentEdge(); kind {
	case edge.CallExpr_Fun:
		return is.Postponed(at.Parent())
	case edge.CompositeLit_Elts, edge.KeyValueExpr_Value:
		return true
	case edge.AssignStmt_Rhs:
		return !is.A[*ast.Ident](at.Parent().Node().(*ast.AssignStmt).Lhs[i])
	case edge.CallExpr_Args:
		fn := typed.Callee(s.pass.TypesInfo, at.Parent().Node())
		return fn != nil && !s.model.Inlinable(fn.Origin())
	}
	return false
}

// mayHandOut reports whether the func literal at can give a reference to its caller, or to a callee that only
// the caller knows: by a result, by an assignment to a variable around it, or in a call through a parameter.
func (s *Source) mayHandOut(at inspector.Cursor) bool {
	literal := at.Node().(*ast.FuncLit)
	isPlain := func(t types.Type) bool { return is.Basic(t, types.IsNumeric|types.IsBoolean) }
	for result := range s.signature(literal).Results().Variables() {
		if !isPlain(result.Type()) {
			return true
		}
	}
	for c := range effects.Body(at).Preorder((*ast.Ident)(nil)) {
		v := s.effects.Var(c.Node().(*ast.Ident))
		if !is.Local(v) || isPlain(v.Type()) || literal.Body.Pos() < v.Pos() {
			continue
		}
		_, access := s.effects.AccessAt(c)
		if access.Has(effects.Written) || is.Interface(v.Type()) || is.A[*types.Signature](v.Type().Underlying()) {
			return true
		}
	}
	return false
}

// gainsByInlining reports whether a caller that inlines fn may keep on its stack something that the
// edits leave in place: what fn returns, or passes to a callee that only the caller knows, or makes of a constant argument.
func (f *Fix) gainsByInlining(fn *types.Func, decl *ast.FuncDecl) bool {
	function := f.src.model.Function(fn)
	if function == nil || function.Graph == nil {
		return false
	}
	for a := range function.Inventory() {
		isReplaced := a.Node != nil && f.replaces(a.Node.Pos()) && f.replaces(a.Node.End()-1)
		isRemoved := isReplaced && a.Kind != flow.Box // the new expression is boxed too
		switch {
		case a.Kind == flow.Dynamic && !a.Later:
			return true
		case a.Site == nil || isRemoved:
		case a.Kind == flow.Growth && decl.Type.Results != nil:
			return true // it may start in 32 bytes of the caller's stack
		case function.Graph.Returned(a.Site.Cell) && !f.repeats(a.Node):
			return true
		case !isReplaced && f.src.isFreeForConstant(a):
			return true
		}
	}
	return false
}

// isFreeForConstant reports whether a boxes a parameter, or makes a slice of that size. Neither takes an object
// in a caller that inlines the function and passes a constant.
func (s *Source) isFreeForConstant(a model.Allocation) bool {
	e, _ := a.Node.(ast.Expr)
	isParameter := func(e ast.Expr) bool {
		v := s.effects.Var(e)
		return v != nil && v.Kind() == types.ParamVar && is.Basic(v.Type(), types.IsConstType)
	}
	if a.Kind == flow.Box {
		return isParameter(e)
	}
	call, ok := e.(*ast.CallExpr)
	return ok && s.effects.Builtin(call) == "make" && isParameter(call.Args[len(call.Args)-1]) && s.model.Escapes(call) != model.Yes
}

// hasInlinedCaller reports whether a function of the package that can be inlined mentions fn.
func (s *Source) hasInlinedCaller(fn *types.Func) bool {
	return s.callers.For(fn.Pos()).Has(byInlined + s.survey.Key(fn))
}

// The key of a function starts with these if it is mentioned by one that can be inlined and has results, or
// by such a one that also makes an object.
const (
	byInlined     = "inlined caller of "
	byConstructor = "constructor calling "
)

// noteCallers notes the mentions of the package's small functions.
func (s *Source) noteCallers(note survey.Noter) {
	info := s.pass.TypesInfo
	for _, file := range s.pass.Files {
		for _, decl := range file.Decls {
			if !s.survey.Covers(decl.Pos()) {
				continue
			}
			prefixes := s.callerKinds(decl)
			for n := range ast.Preorder(decl) {
				name, _ := n.(*ast.Ident)
				fn, ok := info.Uses[name].(*types.Func)
				if !ok || fn.Pkg() != s.pass.Pkg || len(prefixes) == 1 && !s.model.Inlinable(fn.Origin()) {
					continue
				}
				for _, prefix := range prefixes {
					note(name.Pos(), prefix+s.survey.Key(fn.Origin()), "")
				}
			}
		}
	}
}

// callerKinds returns the prefixes under which the mentions in decl are noted.
func (s *Source) callerKinds(decl ast.Decl) []string {
	info, signature := s.pass.TypesInfo, s.signature(decl)
	if signature == nil || signature.Results().Len() == 0 || !s.model.Inlinable(info.Defs[decl.(*ast.FuncDecl).Name].(*types.Func)) {
		return []string{""}
	}
	for n := range ast.Preorder(decl) {
		e, _ := n.(ast.Expr)
		address, _ := n.(*ast.UnaryExpr)
		isLiteral := is.A[*ast.CompositeLit](n) || is.A[*ast.FuncLit](n)
		if name := typed.Builtin(info, e); isLiteral || name == "new" || name == "make" || address != nil && address.Op == token.AND {
			return []string{"", byInlined, byConstructor}
		}
	}
	return []string{"", byInlined}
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
