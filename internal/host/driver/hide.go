package driver

import (
	"go/ast"
	"go/token"
	"slices"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/host/incremental"
)

// emptyHidden leaves of the declarations outside the view what the type checker needs to declare
// them.
func emptyHidden(files []*ast.File, round *incremental.Round) {
	empty := func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			n.List = []ast.Stmt{&ast.ForStmt{For: n.Lbrace, Body: &ast.BlockStmt{Lbrace: n.Lbrace, Rbrace: n.Lbrace}}} // suits any signature
			return false
		case *ast.CompositeLit:
			if fixLength(n) {
				n.Elts = nil
			}
		}
		return true
	}
	for _, file := range files {
		for _, decl := range file.Decls {
			if !round.Hides(decl) {
				continue
			}
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				empty(decl.Body)
			case *ast.GenDecl:
				if decl.Tok == token.VAR {
					ast.Inspect(decl, empty)
				}
			}
		}
	}
}

// dropHidden keeps the bodies outside the view from the analyzers, and all of such methods unless
// their file is being analysed.
func dropHidden(files []*ast.File, round *incremental.Round) {
	for _, file := range files {
		analysed := slices.ContainsFunc(file.Decls, func(decl ast.Decl) bool { return round.Covers(decl.Pos()) })
		file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
			if !is.A[*ast.FuncDecl](decl) || !round.Hides(decl) {
				return false
			}
			decl.(*ast.FuncDecl).Body = nil
			return !analysed && (round.Whole() || decl.(*ast.FuncDecl).Recv != nil)
		})
	}
}

func inImport(files []*ast.File, pos token.Pos) bool {
	file := typed.FileAt(files, pos)
	return file != nil && slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Pos() <= pos && pos < spec.End() })
}
