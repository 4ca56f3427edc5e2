package directive

import (
	"go/ast"
	"go/token"
)

// A line holds what the syntax shows of one line of a file.
type line struct {
	hasCode   bool
	first     ast.Node // the outermost node that starts here
	unit      ast.Node // the outermost statement, declaration or func literal that starts here
	statement ast.Node // the statement or variable without a body of its own that starts or ends here
}

// A page is a file by lines, regardless of //line directives.
type page struct {
	*token.File
	lines []line // from 1
}

func readFile(source *token.File, file *ast.File) []*Directive {
	var found []*Directive
	var p *page
	for _, group := range file.Comments {
		for _, comment := range group.List {
			text, ok := parse(comment.Text)
			if !ok {
				continue
			}
			d := &Directive{Text: text, Comment: comment}
			found = append(found, d)
			if d.Typo == "" {
				if p == nil {
					p = newPage(source, file)
				}
				p.attach(d, group)
			}
		}
	}
	return found
}

func newPage(source *token.File, file *ast.File) *page {
	p := &page{source, make([]line, source.LineCount()+2)}
	for n := range ast.Preorder(file) {
		switch n.(type) {
		case *ast.CommentGroup, *ast.Comment:
			continue
		}
		if !n.Pos().IsValid() || n.End() <= n.Pos() {
			continue
		}
		start, end := &p.lines[p.lineOf(n.Pos())], &p.lines[p.lineOf(n.End()-1)]
		start.hasCode, end.hasCode = true, true
		if start.first == nil {
			start.first = n
		}
		if start.unit == nil && isUnit(n) {
			start.unit = n
		}
		if start != end && isPlain(n) {
			start.statement, end.statement = n, n
		}
	}
	return p
}

func isUnit(n ast.Node) bool {
	switch n.(type) {
	case ast.Stmt, ast.Decl, *ast.ValueSpec, *ast.FuncLit, *ast.File:
		return true
	}
	return false
}

// isPlain reports whether n is a statement or variable that holds no other statements.
func isPlain(n ast.Node) bool {
	switch n.(type) {
	case *ast.AssignStmt, *ast.ExprStmt, *ast.ReturnStmt, *ast.SendStmt, *ast.GoStmt, *ast.DeferStmt, *ast.ValueSpec:
		for inner := range ast.Preorder(n) {
			if _, ok := inner.(*ast.FuncLit); ok {
				return false
			}
		}
		return true
	}
	return false
}

func (p *page) lineOf(pos token.Pos) int { return p.PositionFor(pos, false).Line }

// attach finds what d applies to: the code on its own line, or else the code directly below its
// group of comments.
func (p *page) attach(d *Directive, group *ast.CommentGroup) {
	own := p.lineOf(d.Comment.Pos())
	target, trailing := own, p.lines[own].hasCode
	if !trailing {
		target = p.lineOf(group.End()-1) + 1
	}
	code := p.lines[target]
	switch d.Verb {
	case Ignore, NoLint:
		first := own
		if trailing {
			d.Node = code.statement
		} else if d.Node, first = code.first, p.lineOf(group.Pos()); d.Node == nil {
			return
		}
		last := target
		if d.Node != nil {
			first, last = min(first, p.lineOf(d.Node.Pos())), max(last, p.lineOf(d.Node.End()-1))
		}
		d.From, d.To = p.LineStart(first), p.lineEnd(last)
		if d.Node == nil {
			d.Node = code.first
		}
	case Hot, Cold:
		if d.Node = code.unit; trailing && code.statement != nil {
			d.Node = code.statement
		}
		if d.Node != nil && !declaresNoCode(d.Node) {
			d.From, d.To = d.Node.Pos(), d.Node.End()
		}
	case NoAlloc:
		if fn, ok := code.unit.(*ast.FuncDecl); ok {
			d.Node, d.From, d.To = fn, fn.Pos(), fn.End()
		}
	}
}

func declaresNoCode(n ast.Node) bool {
	decl, ok := n.(*ast.GenDecl)
	return ok && decl.Tok != token.VAR
}

func (p *page) lineEnd(line int) token.Pos {
	if line < p.LineCount() {
		return p.LineStart(line + 1)
	}
	return p.Pos(p.Size())
}
