package finding

import "go/ast"

// FuncName returns the Func.Name of decl.
func FuncName(decl *ast.FuncDecl) string {
	if decl.Recv == nil || len(decl.Recv.List) == 0 {
		return decl.Name.Name
	}
	before, after := "", "."
	for receiver := decl.Recv.List[0].Type; ; {
		switch t := ast.Unparen(receiver).(type) {
		case *ast.StarExpr:
			before, after, receiver = "(*", ").", t.X
		case *ast.IndexExpr:
			receiver = t.X
		case *ast.IndexListExpr:
			receiver = t.X
		case *ast.Ident:
			return before + t.Name + after + decl.Name.Name
		default:
			return decl.Name.Name
		}
	}
}
