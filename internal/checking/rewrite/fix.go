package rewrite

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/findings/finding"
)

// A Fix collects the edits of one suggested fix, all in one top-level declaration, or beside it.
type Fix struct {
	src     *Source
	file    *file
	at      inspector.Cursor
	message string

	edits      []edit
	added      []string                 // import paths
	kept       map[*ast.ImportSpec]bool // imports that the new text needs
	premises   []ast.Node               // see DependsOn
	globals    []string                 // the package-level names that the fix declares
	outer      []string                 // the names that new text takes from a file, a package or the universe
	redeclared []string
	conditions []string // see Unless
	refused    bool
}

type edit struct {
	pos, end token.Pos
	text     string
}

// Fix starts a fix. Names in its new text are resolved at the node at; see At.
func (s *Source) Fix(at inspector.Cursor, message string) *Fix {
	return &Fix{src: s, file: s.file(at.Node().Pos()), at: at, message: message, kept: map[*ast.ImportSpec]bool{}}
}

// At moves the place where Qualified, Builtin, Type and Sees resolve names.
func (f *Fix) At(c inspector.Cursor) *Fix {
	f.at = c
	return f
}

// Refuse makes Build return nil.
func (f *Fix) Refuse() { f.refused = true }

// Unless withholds the fix because it is wrong in a case that cannot be ruled out, such as "the bytes
// change meanwhile". Offer passes the condition on to the reader.
func (f *Fix) Unless(condition string) {
	if f.Refuse(); !slices.Contains(f.conditions, condition) {
		f.conditions = append(f.conditions, condition)
	}
}

// Offer builds the fix, and returns it with the remedy that text describes.
func (f *Fix) Offer(text string, clarity finding.Clarity) (finding.Remedy, *analysis.SuggestedFix) {
	fix := f.Build()
	if len(f.conditions) > 0 {
		return finding.Conditional(text + ", unless " + strings.Join(f.conditions, " or ")), nil
	}
	return finding.Proven(text, clarity), fix
}

// Refused reports whether the fix has been refused so far.
func (f *Fix) Refused() bool { return f.refused }

// DependsOn names code whose types and constants the fix relies on, beside the code that it replaces.
func (f *Fix) DependsOn(nodes ...ast.Node) { f.premises = append(f.premises, nodes...) }

// Require refuses the fix unless the file may use what came with a release, such as "go1.21".
func (f *Fix) Require(release string) {
	if !f.src.Allows(f.file.Pos(), release) {
		f.Refuse()
	}
}

// ReplaceRange replaces the text from pos to end.
func (f *Fix) ReplaceRange(pos, end token.Pos, text string) {
	f.edits = append(f.edits, edit{pos, end, text})
}

// Replace replaces n by text, as it is.
func (f *Fix) Replace(n analysis.Range, text string) { f.ReplaceRange(n.Pos(), n.End(), text) }

// Insert inserts text at pos.
func (f *Fix) Insert(pos token.Pos, text string) { f.ReplaceRange(pos, pos, text) }

// ReplaceExpr replaces the expression at c by another, in parentheses if its place needs them.
func (f *Fix) ReplaceExpr(c inspector.Cursor, text string) {
	if needsParens(c, text) {
		text = "(" + text + ")"
	}
	f.Replace(c.Node(), text)
}

// ReplaceStmt replaces the statement at c by one or more statements.
func (f *Fix) ReplaceStmt(c inspector.Cursor, stmts ...string) {
	if len(stmts) > 1 && !f.src.OwnsLine(c) {
		f.Refuse()
	}
	f.Replace(c.Node(), f.lines(c, stmts))
}

// WrapStmt replaces the statement at c by a block with the given header, around text. That is
// indented like the statement.
func (f *Fix) WrapStmt(c inspector.Cursor, header, text string) {
	if !f.src.OwnsLine(c) || strings.Contains(text, "/*") {
		f.Refuse()
	}
	scan(text, func(_ int, tok token.Token, literal string) {
		if tok == token.STRING && strings.Contains(literal, "\n") {
			f.Refuse() // indenting would change it
		}
	})
	margin := "\n" + f.src.Indent(c.Node().Pos())
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\n", "\n\t"), "\n\t\n", "\n\n")
	f.Replace(c.Node(), header+" {"+margin+"\t"+text+margin+"}")
}

// InsertBefore puts statements before the statement at c, its labels and the comment above it.
// Their inner lines are indented as if they stood at the margin.
func (f *Fix) InsertBefore(c inspector.Cursor, stmts ...string) {
	outer := withLabels(c)
	pos := outer.Node().Pos()
	if !f.src.OwnsLine(outer) || f.src.function(c).jumpsOver(c) {
		f.Refuse()
		return
	}
	pos = f.file.lineStart(pos)
	for pos > f.file.FileStart {
		above := f.file.lineStart(pos - 1)
		if !strings.HasPrefix(f.file.rest(above), "//") || len(f.file.comments(above, pos)) == 0 {
			break
		}
		pos = above
	}
	f.Insert(pos, f.src.Indent(c.Node().Pos())+f.lines(c, stmts)+"\n")
}

// InsertAfter puts statements after the statement at c and the comment on its last line.
func (f *Fix) InsertAfter(c inspector.Cursor, stmts ...string) {
	end := c.Node().End()
	if !InList(withLabels(c)) || !f.file.endsLine(end) || f.src.function(c).jumpsOver(c) {
		f.Refuse()
		return
	}
	f.Insert(f.file.lineEnd(end), "\n"+f.src.Indent(c.Node().Pos())+f.lines(c, stmts))
}

// DeleteStmt removes the statement at c, and its lines if nothing else is on them.
func (f *Fix) DeleteStmt(c inspector.Cursor) {
	pos, end := c.Node().Pos(), c.Node().End()
	switch {
	case !f.src.OwnsLine(c) || !f.file.endsLine(end):
		f.Refuse()
	case f.file.rest(end) == "":
		f.ReplaceRange(f.file.lineStart(pos), f.file.nextLine(end), "")
	default:
		f.ReplaceRange(pos, f.file.comments(end, f.file.nextLine(end))[0].Pos(), "")
	}
}

// lines joins statements at the indentation of c. Line breaks in raw strings stay as they are.
func (f *Fix) lines(c inspector.Cursor, stmts []string) string {
	text := strings.Join(stmts, "\n")
	margin := "\n" + f.src.Indent(c.Node().Pos())
	var b strings.Builder
	done := 0
	scan(text, func(offset int, tok token.Token, literal string) {
		if tok == token.STRING {
			b.WriteString(strings.ReplaceAll(text[done:offset], "\n", margin) + literal)
			done = offset + len(literal)
		}
	})
	return b.String() + strings.ReplaceAll(text[done:], "\n", margin)
}

// AtMargin returns the text of n without the indentation of its line, as InsertBefore takes it.
func (f *Fix) AtMargin(n ast.Node) string {
	text := f.src.Text(n)
	if strings.Contains(text, "\n") && strings.Contains(text, "`") {
		f.Refuse() // the lines may be those of a raw string
	}
	return strings.ReplaceAll(text, "\n"+f.src.Indent(n.Pos()), "\n")
}

// Continuation returns the line break within an expression that starts on the line of the fix.
func (f *Fix) Continuation() string { return "\n" + f.src.Indent(f.at.Node().Pos()) + "\t" }

// InList reports whether c is a statement of a block or a clause, where others may join it.
func InList(c inspector.Cursor) bool {
	switch c.Node().(type) {
	case *ast.CaseClause, *ast.CommClause:
		return false
	}
	kind := c.ParentEdgeKind()
	return kind == edge.BlockStmt_List || kind == edge.CaseClause_Body || kind == edge.CommClause_Body
}

// OwnsLine reports whether c is a statement in a list that starts its line, so that several may
// take its place.
func (s *Source) OwnsLine(c inspector.Cursor) bool {
	return InList(c) && s.file(c.Node().Pos()).startsLine(c.Node().Pos())
}

func withLabels(c inspector.Cursor) inspector.Cursor {
	for c.ParentEdgeKind() == edge.LabeledStmt_Stmt {
		c = c.Parent()
	}
	return c
}
