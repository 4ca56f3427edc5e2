package check

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// Written returns where a person wrote the text from pos to end, whatever //line directives say.
func (p *Pass) Written(pos, end token.Pos) finding.Span {
	span := p.span(pos, end)
	actual := finding.Between(p.Fset.PositionFor(pos, false), p.Fset.PositionFor(end, false))
	if actual == span {
		return span
	}
	if file := typed.FileAt(p.Files, pos); file != nil && typed.CopiedByCgo(file) {
		return p.beforeCgo(file, pos, span, actual)
	}
	return actual
}

// beforeCgo is Written for cgo's copy of a file. The first //line directive is cgo's own and leads
// to the original. After one of the user's, we count the lines from there.
func (p *Pass) beforeCgo(file *ast.File, pos token.Pos, span, actual finding.Span) finding.Span {
	var first *ast.Comment
	for _, group := range file.Comments {
		for _, c := range group.List {
			switch {
			case c.Pos() > pos || !strings.HasPrefix(c.Text, "//line "):
			case first == nil:
				first = c
			default:
				top := first.End() + 1
				added := p.Fset.PositionFor(top, false).Line - 1
				actual.File = p.Fset.Position(top).Filename
				actual.Start.Line, actual.End.Line = actual.Start.Line-added, actual.End.Line-added
				return actual
			}
		}
	}
	return span
}

// origin returns a finding.Finding's Origin.
func (p *Pass) origin(pos, end token.Pos) finding.Span {
	if written := p.Written(pos, end); written != p.span(pos, end) {
		return written
	}
	return finding.Span{}
}

// isMisplaced reports whether a //line directive puts the finding at pos, or an edit of its fix, in
// another file. go vet -json and golangci-lint would then apply the edits to that one.
func (p *Pass) isMisplaced(pos token.Pos, fix *analysis.SuggestedFix) bool {
	elsewhere := func(pos token.Pos) bool { return p.Fset.Position(pos).Filename != p.Fset.File(pos).Name() }
	return elsewhere(pos) || slices.ContainsFunc(fix.TextEdits, func(edit analysis.TextEdit) bool { return elsewhere(edit.Pos) })
}
