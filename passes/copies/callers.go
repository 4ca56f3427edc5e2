package copies

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
)

// What the table of callers notes of a function that takes a large value.
const (
	// needsValue is a use as a func value, which fixes the signature, or in a go or defer statement,
	// which needs the argument as it was.
	needsValue = "needs the value"
	// lacksAddress is a call that could not simply pass the addresses of its large operands.
	lacksAddress = "lacks an address"
)

// noteCallers notes how the package uses its functions that take a large value, and the methods of
// the interfaces that it spells out.
func (c *checker) noteCallers(note survey.Noter) {
	for at := range c.Survey.Nodes(c.Inspector.Root(), (*ast.Ident)(nil), (*ast.InterfaceType)(nil)) {
		switch n := at.Node().(type) {
		case *ast.InterfaceType:
			methodKeys(c.TypesInfo.TypeOf(n), func(key string) { note(n.Pos(), key, "") })
		case *ast.Ident:
			if fn, ok := c.TypesInfo.Uses[n].(*types.Func); ok && fn.Pkg() == c.Pkg && slices.ContainsFunc(typed.Inputs(fn.Origin()), c.isLarge) {
				if obstacle := c.obstacle(at, fn); obstacle != "" {
					note(n.Pos(), c.Survey.Key(fn.Origin()), obstacle)
				}
			}
		}
	}
}

// obstacle returns what keeps a mention of fn from passing pointers, or "".
func (c *checker) obstacle(mention inspector.Cursor, fn *types.Func) string {
	if mention.ParentEdgeKind() == edge.SelectorExpr_Sel {
		mention = mention.Parent()
	}
	if mention.ParentEdgeKind() != edge.CallExpr_Fun || is.Postponed(mention.Parent()) {
		return needsValue
	}
	call := mention.Parent().Node().(*ast.CallExpr)
	operands := call.Args
	if receiver, _ := typed.Method(call); fn.Signature().Recv() != nil {
		operands = append([]ast.Expr{receiver}, operands...)
	}
	// An operand that has effects could change a value that is now copied before it.
	if len(operands) != len(typed.Inputs(fn)) || slices.ContainsFunc(operands, func(e ast.Expr) bool { return !c.Effects.Pure(e) }) {
		return lacksAddress
	}
	for i, input := range typed.Inputs(fn) {
		if tv := c.TypesInfo.Types[operands[i]]; c.isLarge(input) && !(tv.Addressable() && types.Identical(tv.Type, input.Type())) {
			return lacksAddress
		}
	}
	return ""
}

func (c *checker) isLarge(v *types.Var) bool {
	_, large := c.large(v.Type())
	return large
}

// implements reports whether fn is a method that an interface in sight may require.
func (c *checker) implements(fn *types.Func) bool {
	if fn.Signature().Recv() == nil {
		return false
	}
	key := methodKey(fn)
	return c.Survey.OfImports("method "+key, func() bool { return c.importsRequire(key) }) || c.callers.For(fn.Pos()).Has(key)
}

func (c *checker) importsRequire(method string) bool {
	if c.imported == nil {
		c.imported = map[string]bool{"Error/0/1": true}
		// Only direct imports: every host loads those completely.
		for _, pkg := range c.Pkg.Imports() {
			for _, name := range pkg.Scope().Names() {
				methodKeys(pkg.Scope().Lookup(name).Type(), func(key string) { c.imported[key] = true })
			}
		}
	}
	return c.imported[method]
}

// methodKeys visits the keys of the methods of t, if it is an interface.
func methodKeys(t types.Type, visit func(key string)) {
	if t, ok := t.Underlying().(*types.Interface); ok {
		for method := range t.Methods() {
			visit(methodKey(method))
		}
	}
}

// methodKey has only the arity, because a generic interface has other types until it is instantiated.
func methodKey(fn *types.Func) string {
	return fmt.Sprintf("%s/%d/%d", fn.Name(), fn.Signature().Params().Len(), fn.Signature().Results().Len())
}
