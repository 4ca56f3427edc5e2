package dispatch

import (
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/typed"
)

// reachDepth bounds how many variables onlyType looks through.
const reachDepth = 4

// onlyType returns the one concrete type that the package can put in e, or nil. It follows what no
// other package can assign: locals, unexported fields and variables, and the parameters of
// unexported functions.
func (f *finder) onlyType(e ast.Expr, depth int) types.Type {
	t := f.TypesInfo.TypeOf(e)
	if !types.IsInterface(t) {
		if _, tuple := t.(*types.Tuple); tuple || depth == 0 {
			return nil // a receiver that is no interface embeds one
		}
		return t
	}
	name, _ := ast.Unparen(e).(*ast.Ident)
	if selector, ok := ast.Unparen(e).(*ast.SelectorExpr); ok {
		name = selector.Sel
	}
	v, ok := f.TypesInfo.Uses[name].(*types.Var)
	if !ok || v.Pkg() != f.Pkg || v.Exported() || depth == reachDepth {
		return nil
	}
	sources, ok := f.sources(v.Origin())
	var only types.Type
	for _, source := range sources {
		if !ok || f.TypesInfo.Types[source].IsNil() {
			continue
		}
		t := f.onlyType(source, depth+1)
		if t == nil || only != nil && !types.Identical(t, only) {
			return nil
		}
		only = t
	}
	return only
}

// sources returns all the expressions that are assigned to v, or false if there may be others.
func (f *finder) sources(v *types.Var) (sources []ast.Expr, complete bool) {
	switch v.Kind() {
	case types.FieldVar:
		complete = !f.setByPosition(v)
	case types.ParamVar:
		sources, complete = f.arguments(v)
	default:
		var value ast.Expr
		if value, complete = f.Effects.Initializer(v); value != nil {
			sources = append(sources, value)
		}
	}
	for _, use := range f.Effects.Uses(v) {
		if pair, ok := use.Ident.Parent().Node().(*ast.KeyValueExpr); ok && pair.Key == use.Ident.Node() && v.IsField() {
			sources = append(sources, pair.Value)
			continue
		}
		operand := use.Ident
		if _, selected := operand.Parent().Node().(*ast.SelectorExpr); selected && v.IsField() {
			operand = operand.Parent()
		}
		if _, access := f.Effects.AccessAt(operand); access.Has(effects.Written | effects.Addressed) {
			value := assigned(operand)
			sources, complete = append(sources, value), complete && value != nil
		}
	}
	return sources, complete
}

// assigned returns the right-hand side for the left-hand side at c, or nil.
func assigned(c inspector.Cursor) ast.Expr {
	if assign, ok := c.Parent().Node().(*ast.AssignStmt); ok && len(assign.Lhs) == len(assign.Rhs) {
		return assign.Rhs[slices.Index(assign.Lhs, c.Node().(ast.Expr))]
	}
	return nil
}

// arguments returns what the calls of an unexported function pass for one of its parameters.
func (f *finder) arguments(param *types.Var) (args []ast.Expr, complete bool) {
	def, _ := f.Effects.Def(param)
	function, _ := effects.Func(def)
	decl, ok := function.Node().(*ast.FuncDecl)
	if !ok || decl.Recv != nil || decl.Name.IsExported() {
		return nil, false // a method may be called through an interface
	}
	fn := f.TypesInfo.Defs[decl.Name].(*types.Func)
	index := slices.Index(slices.Collect(fn.Signature().Params().Variables()), param)
	for _, use := range f.Effects.Uses(fn) {
		call, ok := use.Ident.Parent().Node().(*ast.CallExpr)
		if !ok || call.Fun != use.Ident.Node() || index < 0 || index >= len(call.Args) {
			return nil, false
		}
		args = append(args, call.Args[index])
	}
	return args, true
}

func (f *finder) setByPosition(field *types.Var) bool {
	if f.positional == nil {
		f.positional = map[*types.Var]bool{}
		for c := range f.Inspector.Root().Preorder((*ast.CompositeLit)(nil)) {
			lit := c.Node().(*ast.CompositeLit)
			t, _ := typed.Pointee(f.TypesInfo.TypeOf(lit))
			if fields, ok := typed.Core(t).(*types.Struct); ok && len(lit.Elts) > 0 {
				_, keyed := lit.Elts[0].(*ast.KeyValueExpr)
				for field := range fields.Fields() {
					f.positional[field.Origin()] = f.positional[field.Origin()] || !keyed
				}
			}
		}
	}
	return f.positional[field]
}
