package rewrite

import (
	"go/ast"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/inline"
	"github.com/perflint/perflint/internal/code/typed"
)

// TakesStack says that the fix adds up to so many bytes to each frame of its function.
func (f *Fix) TakesStack(bytes int64) {
	const negligible = 64
	if bytes > negligible && f.seemsRecursive() {
		f.Unless("the recursion is deep")
	}
}

// hasFixedStack reports whether the function around the fix is marked go:nosplit. The linker refuses
// one whose frame, with those of its callees, outgrows a few hundred bytes.
func (f *Fix) hasFixedStack() bool {
	decl, ok := topLevel(f.at).Node().(*ast.FuncDecl)
	return ok && inline.HasPragma(decl, "nosplit")
}

// seemsRecursive reports whether the function around the fix names itself, calls an interface method
// that may be itself, or has a func literal that calls the variable to which it is assigned.
func (f *Fix) seemsRecursive() bool {
	info := f.src.pass.TypesInfo
	decl, ok := topLevel(f.at).Node().(*ast.FuncDecl)
	if !ok {
		return false
	}
	selves := map[types.Object]bool{info.Defs[decl.Name]: true}
	for literal := range f.at.Enclosing((*ast.FuncLit)(nil)) {
		if assign, ok := literal.Parent().Node().(*ast.AssignStmt); ok {
			selves[typed.Object(info, assign.Lhs[0])] = true
		}
	}
	for n := range ast.Preorder(decl.Body) {
		id, _ := n.(*ast.Ident)
		switch obj := info.Uses[id].(type) {
		case *types.Func:
			isAbstract := obj.Signature().Recv() != nil && is.Interface(obj.Signature().Recv().Type())
			if selves[obj.Origin()] || isAbstract && decl.Recv != nil && obj.Name() == decl.Name.Name {
				return true
			}
		case *types.Var:
			if selves[obj] && f.isInLiteral(id) {
				return true
			}
		}
	}
	return false
}

// isInLiteral reports whether n is in a func literal around the fix.
func (f *Fix) isInLiteral(n ast.Node) bool {
	for literal := range f.at.Enclosing((*ast.FuncLit)(nil)) {
		if is.Within(n, literal.Node()) {
			return true
		}
	}
	return false
}
