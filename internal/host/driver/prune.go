package driver

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/perflint/perflint/internal/code/typed"
)

// fixLength makes the type of lit independent of its elements, if it can.
func fixLength(lit *ast.CompositeLit) bool {
	array, ok := lit.Type.(*ast.ArrayType)
	if !ok {
		return true
	}
	dots, ok := array.Len.(*ast.Ellipsis)
	if !ok {
		return true
	}
	if slices.ContainsFunc(lit.Elts, func(e ast.Expr) bool { _, keyed := e.(*ast.KeyValueExpr); return keyed }) {
		return false
	}
	array.Len = &ast.BasicLit{ValuePos: dots.Pos(), Kind: token.INT, Value: strconv.Itoa(len(lit.Elts))}
	return true
}

// dropDecls hides from analyzers the declarations around positions where types are missing.
// Nothing is then known of those functions, and the rest still get their facts.
func dropDecls(files []*ast.File, positions []token.Pos) {
	slices.Sort(positions)
	for _, file := range files {
		file.Decls = slices.DeleteFunc(file.Decls, func(d ast.Decl) bool {
			i, _ := slices.BinarySearch(positions, d.Pos())
			return i < len(positions) && positions[i] < d.End()
		})
	}
}

func inBody(files []*ast.File, pos token.Pos) bool {
	return slices.ContainsFunc(files, func(file *ast.File) bool {
		decl, ok := typed.NodeAt(file.Decls, pos).(*ast.FuncDecl)
		return ok && decl.Body != nil && decl.Body.Pos() <= pos
	})
}
