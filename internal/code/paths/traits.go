package paths

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/typed"
)

// Traits are what a caller needs to know of a function.
type Traits struct {
	Exits   bool   // every path ends in a panic or an exit
	Fails   bool   // every path that returns gives a non-nil error
	Slow    bool   // every normal call sleeps, starts a process or does file or network set-up
	Repeats Params // func parameters that it calls in a loop
	Once    Params // func parameters that it calls once however often it is called itself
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
	fn = fn.Origin()
	if u := p.funcs[fn]; u != nil {
		if !u.visited {
			u.visited = true
			u.traits = p.derive(fn, u)
		}
		return u.traits
	}
	traits := Traits{Slow: isSlowMethod(fn)}
	if fn.Pkg() != p.pass.Pkg {
		p.pass.ImportObjectFact(fn, &traits)
	}
	return traits
}

// OfCall returns the traits of the function that call is known to reach.
func (p *Paths) OfCall(call *ast.CallExpr) Traits {
	fn := typed.Callee(p.info, call)
	if fn == nil {
		return Traits{}
	}
	traits := p.Of(fn)
	if traits.Repeats|traits.Once != 0 && p.passesReceiver(call) {
		traits.Repeats, traits.Once = traits.Repeats<<1, traits.Once<<1
	}
	return traits
}

// passesReceiver reports whether call has the form T.M(receiver, ...).
func (p *Paths) passesReceiver(call *ast.CallExpr) bool {
	selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	selection := p.info.Selections[selector]
	return selection != nil && selection.Kind() == types.MethodExpr
}

// derive works out the traits of a function of this package. Most functions have none, and a look
// at their top-level statements shows it without laying them out.
func (p *Paths) derive(fn *types.Func, u *unit) Traits {
	if traits, ok := known(fn); ok {
		return traits
	}
	var traits Traits
	body := u.decl.(*ast.FuncDecl).Body
	if body == nil {
		return traits
	}
	if p.mayHaveTraits(body, fn.Signature()) {
		l := p.layoutOf(u)
		traits.Exits = l.entry.cold() && !l.entry.returns
		traits.Fails = l.entry.cold() && l.entry.returns && errorResult(fn.Signature()) != nil
		traits.Slow = l.slow
	}
	p.deriveCallbacks(fn, u, &traits)
	return traits
}

func (p *Paths) mayHaveTraits(body *ast.BlockStmt, signature *types.Signature) bool {
	if len(body.List) == 0 {
		return false
	}
	switch last := body.List[len(body.List)-1].(type) {
	case *ast.ReturnStmt:
		if errorResult(signature) != nil && p.returnFails(last, body.List, signature, false) {
			return true
		}
	case *ast.IfStmt:
		if last.Else != nil {
			return true
		}
	case *ast.SwitchStmt, *ast.TypeSwitchStmt:
		if errorResult(signature) != nil || len(body.List) == 1 {
			return true
		}
	}
	return slices.ContainsFunc(body.List, p.exitsOrIsSlow)
}

// exitsOrIsSlow looks at the outermost calls of s, where such a call is all but always written.
func (p *Paths) exitsOrIsSlow(s ast.Stmt) bool {
	notable := func(e ast.Expr) bool {
		call, ok := e.(*ast.CallExpr)
		if !ok {
			return false
		}
		traits := p.OfCall(call)
		return traits.Exits || traits.Slow || p.callsBuiltin(call, "panic")
	}
	switch s := s.(type) {
	case *ast.ExprStmt:
		return notable(s.X)
	case *ast.AssignStmt:
		return slices.ContainsFunc(s.Rhs, notable)
	case *ast.ReturnStmt:
		return slices.ContainsFunc(s.Results, notable)
	case *ast.IfStmt:
		return p.exitsOrIsSlow(s.Init)
	}
	return false
}

// deriveCallbacks finds out how fn uses its func parameters.
func (p *Paths) deriveCallbacks(fn *types.Func, u *unit, traits *Traits) {
	var index map[types.Object]Params
	for i := range fn.Signature().Params().Len() {
		param := fn.Signature().Params().At(i)
		if _, ok := param.Type().Underlying().(*types.Signature); ok {
			if index == nil {
				index = map[types.Object]Params{}
			}
			index[param] = 1 << i
		}
	}
	if index == nil {
		return
	}
	l := p.layoutOf(u)
	var often Params
	use := func(e ast.Expr, repeats, once bool) {
		id, _ := ast.Unparen(e).(*ast.Ident)
		param := index[p.info.Uses[id]]
		if param == 0 {
			return
		}
		switch place := l.at(e.Pos()); {
		case once || l.onceOnly[place.Within]:
			traits.Once |= param
		case place.Cold:
			often |= param
		case repeats || l.repeated[place.Within] || place.Loop != nil && l.paces[place.Loop] == Busy:
			traits.Repeats |= param
		default:
			often |= param
		}
	}
	for n := range ast.Preorder(u.decl) {
		if call, ok := n.(*ast.CallExpr); ok {
			use(call.Fun, false, false)
			callee, recursive := p.OfCall(call), typeutil.StaticCallee(p.info, call) == fn
			for i, arg := range call.Args {
				use(arg, recursive || callee.Repeats.Has(i), callee.Once.Has(i))
			}
		}
	}
	traits.Once &^= often | traits.Repeats
}

// typeName returns the name of t, or of what it points to, or "".
func typeName(t types.Type) string {
	if obj := typed.Name(t); obj != nil {
		return obj.Name()
	}
	return ""
}
