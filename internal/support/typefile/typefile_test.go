package typefile

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/testing/testenv"
)

const low = `package low

import "unsafe"

type (
	Color  uint8
	Record struct {
		A      int
		hidden *secret "tag"
		error
		P unsafe.Pointer
	}
	secret       struct{ next Ring }
	Ring         = []*secret
	Sealed       interface{ seal(); error }
	List[T any]  struct{ next *List[T]; Value T }
	Pairs[K comparable, V any] = map[K]List[V]
	Number       interface{ ~int | float64 }
	Ordered[T any] interface{ Less(T) bool }
	Tree[T Ordered[T]] struct{ Root *Tree[T] }
	Unrelated    chan<- [3]rune
)

const (
	Red Color = iota
	Green
	blue
	Huge     = 1 << 100
	Negative = -7
	Third    = 1.0 / 3
	Whole    = 2.0
	Tiny     = 1e-5000
	Complex  = 1 + 2.5i
	Text     = "a\x00b"
	Yes      = 1 < 2
	Letter   = 'x'
)

func (c Color) Mix(others ...Color) (mixed Color, err error) { return }
func (l *List[E]) Push(e E) *List[E]                         { return l }
func (List[_]) len() int                                     { return 0 }
func Sum[S ~[]N, N Number](s S) N                            { return 0 }
`

const high = `package high

import "low"

type (
	Copy     low.Record
	Closed   low.Sealed
	Embeds   interface{ low.Ordered[Copy]; comparable }
	Numbers  low.List[int]
	Self     struct{ low.Pairs[string, Self] }
)

var (
	Paint    low.Color
	Function func(any, interface{ M(byte) }) <-chan low.Ring
	Total    = low.Sum([]int{1})
	Method   = new(low.List[Copy]).Push
)
`

type importerFunc func(path string) (*types.Package, error)

func (f importerFunc) Import(path string) (*types.Package, error) { return f(path) }

func check(t *testing.T, source string, imported *types.Package) *types.Package {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	config := types.Config{Importer: importerFunc(func(string) (*types.Package, error) { return imported, nil })}
	pkg, err := config.Check(file.Name.Name, fset, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

// reopen returns a function that opens the given packages as they were written.
func reopen(t *testing.T, original func(path string) *types.Package) (open func(path string) *Package) {
	opened := map[string]*Package{}
	return func(path string) *Package {
		if opened[path] == nil {
			file, err := Write(original(path), hideNone)
			if err != nil {
				t.Fatal(err)
			}
			opened[path] = Open(path, file, open)
		}
		return opened[path]
	}
}

func samples(t *testing.T) map[string]*types.Package {
	lowTypes := check(t, low, types.Unsafe)
	return map[string]*types.Package{"low": lowTypes, "high": check(t, high, lowTypes)}
}

func describe(obj types.Object) string {
	text := obj.String()
	switch obj := obj.(type) {
	case *types.Const:
		text += fmt.Sprint(obj.Val().Kind(), obj.Val().ExactString())
	case *types.TypeName:
		for _, t := range []types.Type{obj.Type(), types.NewPointer(obj.Type())} {
			text += types.NewMethodSet(t).String()
		}
	}
	return text
}

func compare(t *testing.T, original *types.Package, p *Package) {
	t.Helper()
	for _, name := range original.Scope().Names() {
		want := original.Scope().Lookup(name)
		if !p.Read(name, nil) {
			if want.Exported() {
				t.Errorf("%s is missing", want)
			}
		} else if got := p.Types.Scope().Lookup(name); describe(got) != describe(want) {
			t.Errorf("\n got %s\nwant %s", describe(got), describe(want))
		}
	}
}

func TestEachObjectCanBeReadFirst(t *testing.T) {
	originals := samples(t)
	for path, original := range originals {
		for _, first := range original.Scope().Names() {
			p := reopen(t, func(path string) *types.Package { return originals[path] })(path)
			p.Read(first, nil)
			compare(t, original, p)
		}
	}
}

func TestOpaqueTypesCanBeReadLater(t *testing.T) {
	originals, opaque := samples(t), 0
	for path, original := range originals {
		p := reopen(t, func(path string) *types.Package { return originals[path] })(path)
		for _, name := range original.Scope().Names() {
			if p.Identify(name, func(string) bool { return false }) && HasOpaque(p.Types.Scope().Lookup(name).Type()) {
				opaque++
			}
		}
		compare(t, original, p)
	}
	if opaque == 0 {
		t.Error("no type was opaque")
	}
}

func TestReadTakesOnlyWhatAnObjectLeadsTo(t *testing.T) {
	originals := samples(t)
	open := reopen(t, func(path string) *types.Package { return originals[path] })
	open("high").Read("Paint", nil)
	if got, want := open("low").Types.Scope().Names(), []string{"Color", "Green", "Red"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestImportersCanUseWhatWasRead(t *testing.T) {
	originals := samples(t)
	p := reopen(t, func(path string) *types.Package { return originals[path] })("low")
	p.ReadAll()
	want, _ := Write(originals["high"], hideNone)
	if got, err := Write(check(t, high, p.Types), hideNone); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v (%v), want %v", got, err, want)
	}
}

func TestUnreachableDeclarationsLeaveNoTrace(t *testing.T) {
	want, _ := Write(check(t, low, types.Unsafe), hideNone)
	got, _ := Write(check(t, strings.Replace(low, "const (", "type a int\n\nfunc b(a) {}\n\nconst (", 1), types.Unsafe), hideNone)
	if !reflect.DeepEqual(got, want) {
		t.Error("the file has changed")
	}
}

func TestLibrary(t *testing.T) {
	build.Default.GOROOT = strings.TrimSpace(testenv.Run(t, ".", "go", "env", "GOROOT")) // which -trimpath leaves out
	library := importer.ForCompiler(token.NewFileSet(), "source", nil)
	original := func(path string) *types.Package {
		pkg, err := library.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		return pkg
	}
	open := reopen(t, original)
	for _, path := range []string{"go/types", "reflect", "sync/atomic", "slices", "iter", "math", "unique"} {
		compare(t, original(path), open(path))
	}
}

func hideNone(types.Object) bool { return false }
