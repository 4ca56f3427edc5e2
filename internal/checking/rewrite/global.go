package rewrite

import (
	"go/ast"
	"go/format"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
)

// FreshGlobal is Fresh for a package-level name, which is free in every build and in the tests.
// It can be that of a local variable whose declaration the fix has deleted already.
func (f *Fix) FreshGlobal(candidates ...string) string {
	fn := f.src.function(f.at)
	for _, name := range candidates {
		f.src.survey.Claim(f.at.Node().Pos(), name)
	}
	name := pick(candidates, f.src.globals(), func(name string) bool {
		only, mentioned := fn.meanings[name]
		isDeleted := only != nil && slices.ContainsFunc(f.edits, func(e edit) bool { return e.pos <= only.Pos() && only.Pos() < e.end })
		return (!mentioned || isDeleted) && !f.src.effects.NameUsedElsewhere(name)
	})
	fn.taken[name] = max(fn.taken[name], 1)
	f.globals = append(f.globals, name)
	return name
}

// globals returns the names that a package-level declaration must not have.
func (s *Source) globals() names {
	if s.taken == nil {
		s.taken = names{}
		scopes := []*types.Scope{types.Universe, s.pass.Pkg.Scope()}
		for _, file := range s.pass.Files {
			scopes = append(scopes, s.pass.TypesInfo.Scopes[file])
		}
		for _, scope := range scopes {
			for _, name := range scope.Names() {
				s.taken[name] = 1
			}
		}
	}
	return s.taken
}

// Declare puts a declaration above the top-level one of the fix, and its comments and directives.
// It refuses the fix if one of the expressions that text repeats names anything local.
func (f *Fix) Declare(text string, moved ...ast.Expr) {
	isLocal := func(e ast.Expr) bool { return !f.src.effects.KnownAt(e, topLevel(f.at).Node().Pos()) }
	if slices.ContainsFunc(moved, isLocal) {
		f.Refuse()
	}
	for _, e := range moved {
		f.DependsOn(e)
	}
	f.edits = append(f.edits, f.declaration(text))
}

// declaration returns the edit that Declare makes.
func (f *Fix) declaration(text string) edit {
	formatted, err := format.Source([]byte(text))
	if err != nil {
		f.Refuse()
	}
	start, gap := f.file.start(topLevel(f.at)), ""
	if !strings.HasSuffix(f.src.Between(max(start-4, f.file.FileStart), start), "\n\n") {
		gap = "\n" // gofmt parts declarations of different kinds
	}
	return edit{start, start, gap + string(formatted) + "\n\n"}
}

func topLevel(c inspector.Cursor) inspector.Cursor {
	for c.ParentEdgeKind() != edge.File_Decls && c.Parent().Node() != nil {
		c = c.Parent()
	}
	return c
}

// start returns where a top-level declaration begins, with its doc comment and its directives. The
// compiler applies a directive across blank lines.
func (f *file) start(decl inspector.Cursor) token.Pos {
	previous, _ := decl.PrevSibling() // or the name of the package
	pos := decl.Node().Pos()
	for _, c := range slices.Backward(f.comments(f.nextLine(previous.Node().End()), pos)) {
		adjoins := f.nextLine(c.End()) >= f.lineStart(pos)
		if adjoins || strings.HasPrefix(c.Text, "//go:") || strings.HasPrefix(c.Text, "//perflint:") {
			pos = c.Pos()
		}
	}
	return pos
}

// DeclareVar is Declare for a variable, given as the text after "var".
func (f *Fix) DeclareVar(spec string, moved ...ast.Expr) {
	if f.Declare("var "+spec, moved...); f.isReachedByInitializer() {
		f.Refuse()
	}
}

// ordersInitializers reports whether the mention id may decide when a package-level variable is initialized.
func (f *Fix) ordersInitializers(id *ast.Ident) bool {
	obj := f.src.pass.TypesInfo.Uses[id]
	isOwn := is.Global(obj) && obj.Pkg() == f.src.pass.Pkg
	return isOwn && (is.A[*types.Var](obj) || is.A[*types.Func](obj)) && f.isReachedByInitializer()
}

func (f *Fix) isReachedByInitializer() bool {
	decl, ok := topLevel(f.at).Node().(*ast.FuncDecl)
	return !ok || f.src.effects.ReachedByInitializer(f.src.pass.TypesInfo.Defs[decl.Name])
}
