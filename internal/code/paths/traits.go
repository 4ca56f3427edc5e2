package paths

import (
	"fmt"
	"go/ast"
	"go/types"
	"iter"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
)

// Traits are what a caller needs to know of a function.
type Traits struct {
	Exits    bool   // every path ends in a panic or an exit
	Fails    bool   // every path that returns gives a non-nil error; of a variable, it always holds one
	Reports  bool   // it does little but store a new error
	Recovers bool   // deferred, it may stop a panic
	Repeats  Params // func parameters that it calls in a loop
	Once     Params // func parameters that it calls once however often it is called itself
}

// AFact marks Traits as an analysis fact.
func (*Traits) AFact() {}

func (t *Traits) String() string { return fmt.Sprintf("%+v", *t) }

// Params is a set of parameters by index, not counting the receiver.
type Params uint64

// Has reports whether parameter i is in the set.
func (s Params) Has(i int) bool { return s>>i&1 != 0 }

// Of returns the traits of fn, which may belong to any package.
func (p *Paths) Of(fn *types.Func) Traits {
	if fn == nil || fn.Pkg() == nil {
		return Traits{}
	}
	return p.traitsOf(fn.Origin())
}

// OfCall returns the traits of the function that call is known to reach.
func (p *Paths) OfCall(call *ast.CallExpr) Traits {
	traits := p.Of(typed.Callee(p.info, call))
	if traits.Repeats|traits.Once != 0 && p.passesReceiver(call) {
		traits.Repeats, traits.Once = traits.Repeats<<1, traits.Once<<1
	}
	return traits
}

// NeverReturns reports whether call panics or exits.
func (p *Paths) NeverReturns(call *ast.CallExpr) bool {
	return p.callsBuiltin(call, "panic") || p.OfCall(call).Exits
}

func (p *Paths) isExit(n ast.Node) bool {
	s, ok := n.(*ast.ExprStmt)
	return ok && is.A[*ast.CallExpr](s.X) && p.NeverReturns(s.X.(*ast.CallExpr))
}

// passesReceiver reports whether call has the form T.M(receiver, ...).
func (p *Paths) passesReceiver(call *ast.CallExpr) bool {
	selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	selection := p.info.Selections[selector]
	return selection != nil && selection.Kind() == types.MethodExpr
}

// derivations visits the names of the function or the error variables of u, each with the way to
// find the traits of its object.
func (p *Paths) derivations(u *unit) iter.Seq2[*ast.Ident, func(types.Object) Traits] {
	return func(yield func(*ast.Ident, func(types.Object) Traits) bool) {
		if decl, ok := u.decl.(*ast.FuncDecl); ok {
			if decl.Body != nil && is.A[*types.Func](p.info.Defs[decl.Name]) {
				yield(decl.Name, func(fn types.Object) Traits { return p.derive(fn.(*types.Func), decl, u.outline) })
			}
			return
		}
		for _, spec := range u.decl.(*ast.GenDecl).Specs {
			spec := spec.(*ast.ValueSpec)
			if len(spec.Values) != len(spec.Names) {
				continue
			}
			for i, name := range spec.Names {
				derive := func(v types.Object) Traits {
					return Traits{Fails: p.isFailure(spec.Values[i], v.Type()) && !p.isWritten(v)}
				}
				if v := p.info.Defs[name]; v != nil && name.Name != "_" && isError(v.Type()) && !yield(name, derive) {
					return
				}
			}
		}
	}
}

func (p *Paths) traitsOf(obj types.Object) (traits Traits) {
	if fn, ok := obj.(*types.Func); ok {
		if traits, ok := traitsOfRole[known(fn)]; ok {
			return traits
		}
	}
	if obj.Pkg() != p.pass.Pkg || p.survey.Hides(obj) {
		p.pass.ImportObjectFact(obj, &traits)
		return traits
	}
	if p.survey.Loader != nil {
		p.Load(obj)
	}
	return p.solver.get(obj)
}

// derive works out the traits of a function of this package. Most functions have none, and a look
// at their top-level statements shows it without a graph.
func (p *Paths) derive(fn *types.Func, decl *ast.FuncDecl, o *outline) Traits {
	signature, list := p.info.Defs[decl.Name].(*types.Func).Signature(), decl.Body.List // a loaded body has its own
	traits := p.deriveCallbacks(fn, signature, decl)
	if signature.Results().Len() == 0 {
		traits.Reports = p.onlyReports(list)
	}
	traits.Recovers = slices.Contains(o.recovering, decl.Pos())
	if p.mayAlwaysFail(list, errorResult(signature)) {
		ends := p.newGraph(decl.Pos(), decl.Body, signature, o).blocks[0].ends
		traits.Exits, traits.Fails = ends == byExit, ends == byError
	}
	return traits
}

// mayAlwaysFail reports whether the last of the statements can be a failure.
func (p *Paths) mayAlwaysFail(list []ast.Stmt, result *types.Var) bool {
	if len(list) == 0 {
		return false
	}
	switch last := list[len(list)-1].(type) {
	case *ast.ReturnStmt:
		if result != nil && len(last.Results) > 0 {
			err := last.Results[len(last.Results)-1]
			const short = 4 // statements: enough to build an error in a variable
			return p.isFailure(err, result.Type()) || len(list) <= short && is.A[*types.Var](p.object(err))
		}
	case *ast.IfStmt:
		return last.Else != nil && p.mayAlwaysFail(last.Body.List, result)
	case *ast.SwitchStmt:
		return len(last.Body.List) > 0 && p.mayAlwaysFail(last.Body.List[0].(*ast.CaseClause).Body, result)
	}
	// A statement may follow the exit, to end the function for the compiler.
	return p.isExit(list[len(list)-1]) || len(list) > 1 && p.isExit(list[len(list)-2])
}

// onlyReports reports whether a few statements end by storing a new error, unless one is there already.
func (p *Paths) onlyReports(list []ast.Stmt) bool {
	const few = 3
	if len(list) == 0 || len(list) > few {
		return false
	}
	switch last := list[len(list)-1].(type) {
	case *ast.IfStmt:
		operand, isNil := p.nilTest(last.Cond, true)
		hasNoError := isNil && operand != nil && p.isErrorValue(operand)
		return hasNoError && last.Init == nil && p.onlyReports(last.Body.List)
	case *ast.AssignStmt:
		if is.Global(p.object(last.Rhs[0])) {
			return false // a state, as Close leaves behind
		}
	}
	return p.reportsFailure(list[len(list)-1])
}

func (g *graph) mayRecover(deferred *ast.CallExpr) bool {
	if literal, ok := ast.Unparen(deferred.Fun).(*ast.FuncLit); ok {
		return slices.Contains(g.outline.recovering, literal.Pos())
	}
	if fn := typeutil.StaticCallee(g.info, deferred); fn != nil {
		return g.Of(fn).Recovers
	}
	return !g.info.Types[deferred.Fun].IsBuiltin()
}

// Describe implements survey.Describer.
func (p *Paths) Describe(tell func(survey.Description)) error {
	for obj, traits := range p.solver.traits {
		if p.survey.Covers(obj.Pos()) {
			tell(survey.Description{Object: obj, Fact: new(traits)})
		}
	}
	return nil
}
