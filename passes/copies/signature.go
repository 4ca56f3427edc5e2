package copies

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/inline"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// signature reports the large receiver and parameters of a function. There is no fix, because
// callers may be in files that this build does not see.
func (c *checker) signature(function inspector.Cursor) {
	decl := function.Node().(*ast.FuncDecl)
	fn, ok := c.TypesInfo.Defs[decl.Name].(*types.Func)
	if !ok || decl.Body == nil {
		return
	}
	if decl.Recv != nil {
		c.parameters(fn, decl, decl.Recv)
	}
	c.parameters(fn, decl, decl.Type.Params)
}

// parameters makes one finding of those in list, since a signature changes as a whole.
func (c *checker) parameters(fn *types.Func, decl *ast.FuncDecl, list *ast.FieldList) {
	var copies []*types.Var
	var names []string
	var size int64
	for _, field := range list.List {
		for _, name := range field.Names {
			if r, ok := c.replicaOf(name); ok && c.couldBePointer(r, fn, decl) {
				copies, names, size = append(copies, r.Var), append(names, name.Name), size+r.size
			}
		}
	}
	if len(copies) == 0 {
		return
	}
	first, _ := c.Effects.Def(copies[0])
	cost, pointer := cost(ruleParam, first.Node(), names[0], size), "*"+c.Model.TypeName(copies[0].Type())
	text, condition := "take a "+pointer, ", if its callers can change"
	cost.Why = "it is passed by value, though only read"
	if list == decl.Recv {
		text, condition = "declare it on "+pointer, ", if no interface needs it on the value and its callers have an address"
		cost.Rule, cost.Why = ruleReceiver, fn.Name()+" has a value receiver"
	} else if len(names) > 1 {
		cost.What = fmt.Sprintf("%s (%d B in all) are copied", check.List(names), size)
		cost.Why, text = "they are passed by value, though only read", "take pointers"
	}
	if cost.Remedy = finding.Conditional(text + condition); c.callersHaveAddresses(fn, copies) {
		cost.Remedy = finding.Proven(text, finding.Longer)
	}
	cost.Runs = decl.Body.Pos()
	cost.Price.Nanos *= 2 // the caller goes through a temporary
	c.Record(cost)
}

func (c *checker) couldBePointer(r replica, fn *types.Func, decl *ast.FuncDecl) bool {
	keeps := func(use effects.Use) bool { return c.moves(r, use) && c.calleeOf(use.Part) == nil }
	switch {
	case slices.ContainsFunc(r.reads, keeps):
		return false // the copy would only be made later
	case c.Model.Inlinable(fn) && !c.survives(r, decl.Body):
		return false // there is no copy
	case !c.Effects.OnlyCalled(fn):
		return false // a func type fixes the signature, or a go or defer statement needs the value as it was
	case inline.HasPragma(decl, "linkname") || c.implements(fn):
		return false
	}
	return c.Effects.Overtaken(r.reads, effects.Pointees(r.Type()), decl.Body) == effects.Safe
}

// callersHaveAddresses reports whether all calls of fn are known, and give it variables for params.
func (c *checker) callersHaveAddresses(fn *types.Func, params []*types.Var) bool {
	if fn.Exported() || c.Effects.MentionedElsewhere(fn) || fn.Signature().TypeParams() != nil {
		return false
	}
	all := slices.Collect(fn.Signature().Params().Variables())
	for _, use := range c.Effects.Uses(fn) {
		call := use.Part.Parent().Node().(*ast.CallExpr)
		// An argument that has effects could change a value that is now copied before it.
		if len(call.Args) != len(all) || slices.ContainsFunc(call.Args, func(arg ast.Expr) bool { return !c.Effects.Pure(arg) }) {
			return false
		}
		for _, param := range params {
			operand, _ := typed.Method(call)
			if i := slices.Index(all, param); i >= 0 {
				operand = call.Args[i]
			}
			if tv := c.TypesInfo.Types[operand]; !tv.Addressable() || !types.Identical(tv.Type, param.Type()) {
				return false
			}
		}
	}
	return true
}

// implements reports whether fn is a method that an interface in sight may require. The arity is
// enough: a generic interface has other types until it is instantiated.
func (c *checker) implements(fn *types.Func) bool {
	own := fn.Signature()
	if own.Recv() == nil {
		return false
	}
	if c.methods == nil {
		c.methods = interfaceMethods(c.Pkg, c.TypesInfo)
	}
	return slices.ContainsFunc(c.methods[fn.Name()], func(s *types.Signature) bool {
		return s.Params().Len() == own.Params().Len() && s.Results().Len() == own.Results().Len()
	})
}

func interfaceMethods(pkg *types.Package, info *types.Info) map[string][]*types.Signature {
	methods := map[string][]*types.Signature{}
	add := func(t types.Type) {
		if t, ok := t.Underlying().(*types.Interface); ok {
			for method := range t.Methods() {
				methods[method.Name()] = append(methods[method.Name()], method.Signature())
			}
		}
	}
	add(types.Universe.Lookup("error").Type())
	for e, tv := range info.Types {
		if is.A[*ast.InterfaceType](e) {
			add(tv.Type)
		}
	}
	// Only direct imports: every host loads those completely.
	for _, imported := range pkg.Imports() {
		for _, name := range imported.Scope().Names() {
			add(imported.Scope().Lookup(name).Type())
		}
	}
	return methods
}
