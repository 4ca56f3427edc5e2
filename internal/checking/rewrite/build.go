package rewrite

import (
	"cmp"
	"go/ast"
	"go/scanner"
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
)

// Build returns the fix with its imports put right and its operators spaced as by gofmt. It returns
// nil if the fix was refused or is not sound.
func (f *Fix) Build() *analysis.SuggestedFix {
	disjoint := f.sortEdits()
	if slices.ContainsFunc(slices.Concat(f.premises, f.replacedCode()), f.src.effects.Varies) {
		f.Unless("its types or constants differ in another build")
	}
	if f.hasFixedStack() {
		f.Unless("its stack must stay within the limit of go:nosplit")
	}
	if f.refused || f.file.text == nil || len(f.edits) == 0 || !disjoint {
		return nil
	}
	if f.losesInlining() {
		f.Unless("the function or its caller must stay small enough to be inlined")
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
	inner := f.editsIn(decl.Node())
	start := f.file.start(decl)
	partsComment := func(e edit) bool { return start < e.end && e.end <= decl.Node().Pos() }
	switch {
	case slices.ContainsFunc(f.edits, partsComment):
		return false // a doc comment or directive would pass to the new text
	case slices.ContainsFunc(dropped, f.orphans):
		return false // a variable would be left unused
	case slices.ContainsFunc(dropped, f.ordersInitializers), slices.ContainsFunc(dropped, f.linksPackage):
		return false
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

// splice visits the pieces of the text of n once edits, which lie in it, are made. Each comes with its
// position in the old text, or with inserted.
func (f *Fix) splice(n ast.Node, edits []edit) iter.Seq2[token.Pos, string] {
	return func(yield func(token.Pos, string) bool) {
		pos := n.Pos()
		for _, e := range edits {
			if !yield(pos, f.file.between(pos, e.pos)) || !yield(inserted, e.text) {
				return
			}
			pos = e.end
		}
		yield(pos, f.file.between(pos, n.End()))
	}
}

// editsIn returns the edits that lie in n. An insertion at one of its ends does not.
func (f *Fix) editsIn(n ast.Node) []edit {
	return slices.DeleteFunc(slices.Clone(f.edits), func(e edit) bool {
		return e.pos < n.Pos() || e.end == n.Pos() || e.pos == n.End() || e.end > n.End()
	})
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
	isLost := c.End() < e.end && !strings.Contains(e.text, c.Text)
	endsFirstLine := strings.HasPrefix(c.Text, "//") && f.file.lineStart(c.Pos()) == f.file.lineStart(e.pos)
	if isLost && endsFirstLine && strings.HasSuffix(strings.TrimSpace(f.file.between(e.pos, c.Pos())), "(") {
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
