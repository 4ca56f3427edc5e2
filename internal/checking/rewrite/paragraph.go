package rewrite

import (
	"strings"

	"golang.org/x/tools/go/ast/inspector"
)

// Commented reports whether a comment stands above the statement at c or at the end of its line.
// Moving the statement would part the two.
func (s *Source) Commented(c inspector.Cursor) bool {
	f := s.file(c.Node().Pos())
	if f.text == nil {
		return false
	}
	above := f.lineStart(f.lineStart(c.Node().Pos()) - 1)
	return strings.HasPrefix(f.rest(above), "//") || f.rest(c.Node().End()) != ""
}

// DeleteParagraph is like DeleteStmt, but also removes a blank line that would then open a block
// or follow another.
func (f *Fix) DeleteParagraph(c inspector.Cursor) {
	if f.file.text == nil {
		return
	}
	f.DeleteStmt(c)
	_, follows := c.PrevSibling()
	above, below := f.file.lineStart(f.file.lineStart(c.Node().Pos())-1), f.file.nextLine(c.Node().End())
	if f.file.rest(below) == "" && (!follows || f.file.rest(above) == "") {
		f.ReplaceRange(below, f.file.nextLine(below), "")
	}
}
