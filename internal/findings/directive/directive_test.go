package directive

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"
	"testing"
)

// A finding of escape/closure is suppressed at each "off" and nowhere else that says "on".
const scopes = `package p

func trailing() {
	on()
	off() //perflint:ignore escape why
	on()  //perflint:ignore escape/variable why
	on()  //perflint:ignore boxing why
	off( //perflint:ignore escape/closure why
		off,
	)
	off(
		off,
	) //nolint:perflint
	for off() { //perflint:ignore escape why
		on()
	}
	off(func() { //nolint
		on()
	})
}

func above() {
	//perflint:ignore escape why
	//perflint:ignore boxing why
	// Prose may follow.
	for off() {
		off() //perflint:ignore boxing why
		off()
	}
	on(
		//perflint:ignore escape why
		off, off,
		on,
	)
	//perflint:ignore escape why

	on()
	on() // a comment on the line above
	INSERTED
	off()
	switch {
	//perflint:ignore escape why
	case off:
		off()
	case on:
	}
}

// Documented has a doc comment.
//
//perflint:ignore escape why
//go:noinline
func Documented(off int) {
	off()
}

//line other.go:1
var (
	_ = on
	//nolint:all
	_ = off
	_ = on
)
`

func read(t *testing.T, source string) (*token.FileSet, *ast.File, *Set) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	return fset, file, Read(fset, []*ast.File{file})
}

func TestIgnores(t *testing.T) {
	source := strings.Replace(scopes, "INSERTED", IgnoreComment("escape/closure", "why"), 1)
	for name, source := range map[string]string{
		"plain":      source,
		"CRLF, BOM":  "\ufeff" + strings.ReplaceAll(source, "\n", "\r\n"),
		"whole file": "//nolint:perflint\npackage p\n\nvar _ = off\n\nfunc f() { off() }",
	} {
		fset, file, set := read(t, source)
		for n := range ast.Preorder(file) {
			if id, ok := n.(*ast.Ident); ok && (id.Name == "on" || id.Name == "off") {
				if got := set.Ignores("escape/closure", id.Pos()); got != (id.Name == "off") {
					t.Errorf("%s: %s: Ignores = %t", name, fset.Position(id.Pos()), got)
				}
			}
		}
	}
}

func TestNoAlloc(t *testing.T) {
	_, file, set := read(t, `package p
// Doc.
//perflint:noalloc
func yes() {}
func no() {
	//perflint:noalloc
	no()
}
func yes() { //perflint:noalloc
}
// perflint:noalloc
func no() {}`)
	for _, decl := range file.Decls {
		if fn := decl.(*ast.FuncDecl); set.NoAlloc(fn) != (fn.Name.Name == "yes") {
			t.Errorf("NoAlloc is wrong for the function at offset %d", fn.Pos())
		}
	}
}
