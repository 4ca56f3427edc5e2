package check

import (
	"go/ast"
	"go/token"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/code/model"
)

// Brief returns the part of a node that a profile blames, if the node has several lines.
func (p *Pass) Brief(node ast.Node) analysis.Range {
	if p.SameLine(node.Pos(), node.End()) {
		return model.Head(node)
	}
	switch node := node.(type) {
	case *ast.CallExpr:
		head := model.Span{From: node.Lparen, To: node.Lparen + 1}
		if selector, ok := node.Fun.(*ast.SelectorExpr); p.SameLine(node.Pos(), node.Lparen) {
			head.From = node.Pos()
		} else if ok {
			head.From = selector.Sel.Pos()
		}
		return head
	case *ast.UnaryExpr:
		if literal, ok := ast.Unparen(node.X).(*ast.CompositeLit); ok {
			return model.Span{From: node.Pos(), To: literal.Lbrace + 1}
		}
	}
	return model.Head(node)
}

// SameLine reports whether two positions of a file are on one line.
func (p *Pass) SameLine(a, b token.Pos) bool {
	file := p.Fset.File(a)
	return file.Line(a) == file.Line(b)
}
