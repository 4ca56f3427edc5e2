package rewrite

import (
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
)

// A binding is an identifier and its declaration, each by its position in the old text.
type binding struct {
	name     string
	at, decl token.Pos
	declares bool
}

const (
	outside  token.Pos = 0  // of the statement or declaration that holds the edits
	inserted token.Pos = -1 // in new text
)

// Redeclare allows the fix to give the uses of name a new declaration, as v := v does.
func (f *Fix) Redeclare(name string) { f.redeclared = append(f.redeclared, name) }

// keepsMeaning reports whether the new text parses, and each identifier refers to what it did. One
// in new text must mean what its name meant in the text that is replaced, or be declared by the fix.
func (f *Fix) keepsMeaning(edits []edit) bool {
	unit := f.scopeOf(edits)
	if n := unit.Node(); n == nil || effects.TooLong(n.Pos(), n.End()) {
		return false
	}
	before := *f.src.bindings.Get(unit.Node(), func() *[]binding {
		bindings, _ := f.resolve(unit, nil)
		return &bindings
	})
	kept, replaced := map[token.Pos]token.Pos{}, map[string][]token.Pos{}
	for _, old := range before {
		if !f.replaces(old.at) {
			kept[old.at] = old.decl
		} else {
			replaced[old.name] = append(replaced[old.name], old.decl)
		}
	}
	after, syntax := f.resolve(unit, edits)
	for _, now := range after {
		meant := replaced[now.name]
		if now.at != inserted {
			meant = []token.Pos{kept[now.at]}
		}
		switch {
		case slices.Contains(f.redeclared, now.name):
		case slices.Contains(f.globals, now.name):
			if now.decl != outside {
				return false
			}
		case now.at == inserted && slices.Contains(f.outer, now.name) && now.decl != outside:
			return false
		case now.decl == inserted:
			// It may take over only from a declaration that goes. New text may be a copy of any that is replaced.
			stays := func(decl token.Pos) bool { return !f.replaces(decl) }
			if !now.declares && slices.ContainsFunc(meant, stays) {
				return false
			}
		case meant != nil && !slices.Contains(meant, now.decl):
			return false
		}
	}
	return after != nil && !repeatsOperand(syntax, unit.Node())
}

// scopeOf returns a statement or top-level declaration that holds the edits and the scopes of the
// names that they declare or remove.
func (f *Fix) scopeOf(edits []edit) inspector.Cursor {
	unit := StatementAround(f.around(edits))
	declares := func(e edit) bool { return hasDeclaration(e.text) || hasDeclaration(f.file.between(e.pos, e.end)) }
	atStart := unit.Node() != nil && edits[0].pos == unit.Node().Pos()
	isSimple := is.A[*ast.AssignStmt](unit.Node()) || is.A[*ast.DeclStmt](unit.Node())
	if InList(unit) && (atStart || isSimple) && slices.ContainsFunc(edits, declares) {
		return StatementAround(unit.Parent())
	}
	return unit
}

// StatementAround returns the innermost statement of a list, or else the top-level declaration, that holds c.
func StatementAround(c inspector.Cursor) inspector.Cursor {
	for c.Node() != nil && !InList(c) && c.ParentEdgeKind() != edge.File_Decls {
		c = c.Parent()
	}
	return c
}

func hasDeclaration(text string) (found bool) {
	scan(text, func(_ int, tok token.Token, _ string) {
		found = found || slices.Contains([]token.Token{token.DEFINE, token.VAR, token.CONST, token.TYPE}, tok)
	})
	return found
}

// resolve returns the bindings and the syntax of unit once edits are made, or nil if it does not parse. The
// parser's own resolution is exact but for the names of fields, which it leaves out or binds on both sides alike.
func (f *Fix) resolve(unit inspector.Cursor, edits []edit) ([]binding, *ast.File) {
	opening, closing := "package _;", ""
	if InList(unit) {
		opening, closing = "package _;func _(){", "\n}"
	}
	var text strings.Builder
	var origin []token.Pos // of each byte
	write := func(from token.Pos, s string) {
		text.WriteString(s)
		for range len(s) {
			if origin = append(origin, from); from != inserted {
				from++
			}
		}
	}
	write(inserted, opening)
	for from, piece := range f.splice(unit.Node(), edits) {
		write(from, piece)
	}
	write(inserted, closing)

	file, err := parser.ParseFile(token.NewFileSet(), "", text.String(), 0)
	if err != nil {
		return nil, nil
	}
	var bindings []binding
	ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
		if id, ok := n.(*ast.Ident); ok && id.Name != "_" && !isSelected(id, stack[len(stack)-1]) {
			b := binding{name: id.Name, at: origin[id.Pos()-file.FileStart], decl: outside}
			if id.Obj != nil && id.Obj.Pos().IsValid() {
				b.decl, b.declares = origin[id.Obj.Pos()-file.FileStart], id.Obj.Pos() == id.Pos()
			}
			bindings = append(bindings, b)
		}
		return true
	})
	return bindings, file
}

func isSelected(id *ast.Ident, parent ast.Node) bool {
	selector, ok := parent.(*ast.SelectorExpr)
	return ok && selector.Sel == id
}
