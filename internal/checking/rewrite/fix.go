package rewrite

import (
	"cmp"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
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

// Build returns the fix with its imports put right and its operators spaced as by gofmt. It returns
// nil if the fix was refused or is not sound.
func (f *Fix) Build() *analysis.SuggestedFix {
	disjoint := f.sortEdits()
	if slices.ContainsFunc(slices.Concat(f.premises, f.replacedCode()), f.src.effects.Varies) {
		f.Unless("its types or constants differ in another build")
	}
	if f.refused || f.file.text == nil || len(f.edits) == 0 || !disjoint {
		return nil
	}
	dropped := f.droppedIdents()
	if !f.isSound(dropped) {
		return nil
	}
	f.respace()
	f.sortEdits()
	f.editImports(dropped)
	if f.refused || !f.sortEdits() {
		return nil
	}
	fix := &analysis.SuggestedFix{Message: f.message}
	for _, e := range f.edits {
		if f.file.crlf() {
			e.text = strings.ReplaceAll(e.text, "\n", "\r\n")
		}
		fix.TextEdits = append(fix.TextEdits, analysis.TextEdit{Pos: e.pos, End: e.end, NewText: []byte(e.text)})
	}
	return fix
}

// isSound tests the conditions that every fix must meet.
func (f *Fix) isSound(dropped []*ast.Ident) bool {
	decl := topLevel(f.at)
	inner := slices.DeleteFunc(slices.Clone(f.edits), func(e edit) bool { return e.end <= decl.Node().Pos() || e.pos >= decl.Node().End() })
	start := f.file.start(decl)
	partsComment := func(e edit) bool { return start < e.end && e.end <= decl.Node().Pos() }
	switch {
	case slices.ContainsFunc(f.edits, partsComment):
		return false // a doc comment or directive would pass to the new text
	case slices.ContainsFunc(dropped, f.orphans):
		return false // a variable would be left unused
	case len(inner) > 0 && !f.keepsMeaning(inner):
		return false
	}
	f.keepLineComment()
	return !f.losesComment()
}

// replacedCode returns the expressions and statements that edits replace, wholly or in part. Of a
// statement with a body, only the parts that an edit touches count.
func (f *Fix) replacedCode() (code []ast.Node) {
	for _, e := range f.edits {
		if e.pos == e.end {
			continue
		}
		c, found := f.around([]edit{e}).FindByPos(e.pos, e.end)
		if !found {
			continue
		}
		if c.ParentEdgeKind() == edge.CallExpr_Fun {
			c = c.Parent()
		}
		if is.A[ast.Expr](c.Node()) {
			code = append(code, c.Node())
			continue
		}
		for part := range c.Children() {
			if n := part.Node(); n.Pos() < e.end && e.pos < n.End() {
				code = append(code, n)
			}
		}
	}
	return slices.Compact(code)
}

// sortEdits orders the edits and reports whether they are disjoint.
func (f *Fix) sortEdits() bool {
	slices.SortStableFunc(f.edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.pos, b.pos), cmp.Compare(a.end, b.end)) })
	for i := 1; i < len(f.edits); i++ {
		if f.edits[i].pos < f.edits[i-1].end {
			return false
		}
	}
	return true
}

// replaces reports whether an edit covers pos. The edits are sorted.
func (f *Fix) replaces(pos token.Pos) bool {
	i, _ := slices.BinarySearchFunc(f.edits, pos+1, func(e edit, pos token.Pos) int { return cmp.Compare(e.end, pos) })
	return i < len(f.edits) && f.edits[i].pos <= pos
}

// keepLineComment handles a comment that follows the opening parenthesis of a replaced call, and so
// concerns all of it. The comment goes to the end of the line on which the new text ends.
func (f *Fix) keepLineComment() {
	e := f.edits[0]
	comments := f.file.comments(e.pos, f.file.lineEnd(e.end))
	if len(f.edits) > 1 || len(comments) != 1 || strings.Contains(e.text+f.file.rest(e.end), "`") {
		return
	}
	c, end := comments[0], f.file.lineEnd(e.end)
	if c.End() < e.end && strings.HasPrefix(c.Text, "//") && !strings.Contains(e.text, c.Text) &&
		f.file.lineStart(c.Pos()) == f.file.lineStart(e.pos) && strings.HasSuffix(strings.TrimSpace(f.file.between(e.pos, c.Pos())), "(") {
		f.Insert(end, " "+c.Text)
	}
}

func (f *Fix) losesComment() bool {
	for _, e := range f.edits {
		for _, c := range f.file.comments(e.pos, e.end) {
			if !slices.ContainsFunc(f.edits, func(e edit) bool { return strings.Contains(e.text, c.Text) }) {
				return true
			}
		}
	}
	return false
}

// around returns the smallest node around f.at that holds edits.
func (f *Fix) around(edits []edit) inspector.Cursor {
	c := f.at
	for c.Parent().Node() != nil && (c.Node().Pos() > edits[0].pos || c.Node().End() < edits[len(edits)-1].end) {
		c = c.Parent()
	}
	return c
}

// droppedIdents returns the identifiers that the edits remove and that no new text repeats.
func (f *Fix) droppedIdents() (dropped []*ast.Ident) {
	mentioned := map[string]bool{}
	for _, e := range f.edits {
		previous := token.ILLEGAL
		scan(e.text, func(_ int, tok token.Token, literal string) {
			if tok == token.IDENT && previous != token.PERIOD {
				mentioned[literal] = true
			}
			previous = tok
		})
	}
	idents := f.src.function(f.at).idents
	for _, e := range f.edits {
		i, _ := slices.BinarySearchFunc(idents, e.pos, func(id *ast.Ident, pos token.Pos) int { return cmp.Compare(id.Pos(), pos) })
		for ; i < len(idents) && idents[i].Pos() < e.end; i++ {
			if !mentioned[idents[i].Name] {
				dropped = append(dropped, idents[i])
			}
		}
	}
	return dropped
}

// orphans reports whether removing id leaves a local variable that nothing reads.
func (f *Fix) orphans(id *ast.Ident) bool {
	v, ok := f.src.pass.TypesInfo.Uses[id].(*types.Var)
	if !ok || v.Kind() != types.LocalVar || f.replaces(v.Pos()) {
		return false
	}
	return !slices.ContainsFunc(f.src.function(f.at).reads[v], func(pos token.Pos) bool { return !f.replaces(pos) })
}

// scan calls visit for each token of text.
func scan(text string, visit func(offset int, tok token.Token, literal string)) {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, []byte(text), nil, 0)
	for pos, tok, literal := s.Scan(); tok != token.EOF; pos, tok, literal = s.Scan() {
		visit(file.Offset(pos), tok, literal)
	}
}
