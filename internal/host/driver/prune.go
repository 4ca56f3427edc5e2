package driver

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
)

// dropTables empties the long tables of constants that initialize package-level variables, such as
// Unicode's. Checking them takes a tenth of a cold run, and importers learn only their types.
// It returns the bytes of source that it dropped.
func dropTables(files []*ast.File) (dropped int) {
	for _, file := range files {
		for _, decl := range file.Decls {
			group, ok := decl.(*ast.GenDecl)
			if !ok || group.Tok != token.VAR {
				continue
			}
			for _, spec := range group.Specs {
				for _, value := range spec.(*ast.ValueSpec).Values {
					dropped += dropElements(value)
				}
			}
		}
	}
	return dropped
}

func dropElements(e ast.Expr) (dropped int) {
	switch e := e.(type) {
	case *ast.UnaryExpr:
		return dropElements(e.X)
	case *ast.KeyValueExpr:
		return dropElements(e.Value)
	case *ast.CompositeLit:
		if plainData(e.Elts...) && fixLength(e) {
			e.Elts = nil
			return int(e.Rbrace - e.Lbrace)
		}
		for _, element := range e.Elts {
			dropped += dropElements(element)
		}
	}
	return dropped
}

// plainData reports whether expressions hold nothing but literal values.
func plainData(list ...ast.Expr) bool {
	for _, e := range list {
		ok := false
		switch e := e.(type) {
		case *ast.BasicLit:
			ok = true
		case *ast.KeyValueExpr:
			ok = plainData(e.Key, e.Value)
		case *ast.CompositeLit:
			ok = e.Type == nil && plainData(e.Elts...)
		}
		if !ok {
			return false
		}
	}
	return true
}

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
		i, _ := slices.BinarySearchFunc(file.Decls, pos, func(d ast.Decl, pos token.Pos) int { return cmp.Compare(d.End(), pos) })
		if i == len(file.Decls) {
			return false
		}
		decl, ok := file.Decls[i].(*ast.FuncDecl)
		return ok && decl.Body != nil && decl.Body.Pos() <= pos
	})
}
