package skeleton

import (
	"go/ast"
	"go/token"
	"go/types"
	"testing"
)

const source = `package p

type (
	A int
	B A
	C[T any] struct{ next *C[T] }
	D = C[B]
)

const (
	First B = iota
	Second
)

var Failure, table error

var count = [...]A{1, 2}

// Len has a body that uses the rest.
//
//go:noinline
func (c *C[E]) Len() B { return c.next.Len() + Second + B(len(count)) }

func Sum[T ~int](c *C[T]) T { var d D; return T(d.Len()) + Sum(c) }

func Broken() { missing() }

func reads() bool { return Failure == nil || table != Failure }

func writes() { Failure = table }
`

// The type checker must take further declarations of a package that another checker has begun.
func TestLoad(t *testing.T) {
	fset, pkg := token.NewFileSet(), types.NewPackage("p", "p")
	p := New(fset, nil)
	p.Check = func(file *ast.File, info *types.Info, withBodies bool) bool {
		return types.NewChecker(&types.Config{IgnoreFuncBodies: !withBodies}, fset, pkg, info).Files([]*ast.File{file}) == nil
	}
	if err := p.Add("p.go", []byte(source)); err != nil || !p.Check(p.Files[0], nil, false) {
		t.Fatal("the skeleton is unsound", err)
	}
	for _, name := range pkg.Scope().Names() {
		if loaded := p.Load(pkg.Scope().Lookup(name)); (loaded == nil) != (name == "Broken") {
			t.Errorf("%s: got %v", name, loaded)
		}
	}
	loaded := p.Load(pkg.Scope().Lookup("C").Type().(*types.Named).Method(0))
	decl := loaded.Decl.(*ast.FuncDecl)
	if loaded.Info.Defs[decl.Name].Name() != "Len" || decl.Doc == nil || len(decl.Body.List) != 1 {
		t.Errorf("got %v with the comment %v", loaded.Info.Defs[decl.Name], decl.Doc)
	}
	writers := p.Writers(pkg.Scope().Lookup("Failure"))
	if len(writers) != 1 || writers[0].Decl.(*ast.FuncDecl).Name.Name != "writes" {
		t.Errorf("got the writers %v", writers)
	}
}
