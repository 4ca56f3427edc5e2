package survey

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"testing"
)

type fixture struct {
	*Survey
	files []*ast.File
	info  *types.Info
}

func load(t *testing.T, part *Part, code, test string) fixture {
	t.Helper()
	fset, f := token.NewFileSet(), fixture{info: &types.Info{Uses: map[*ast.Ident]types.Object{}}}
	for _, source := range [][2]string{{"p_test.go", test}, {"p.go", code}} {
		file, err := parser.ParseFile(fset, source[0], "package p\n"+source[1], 0)
		if err != nil {
			t.Fatal(err)
		}
		f.files = append(f.files, file)
	}
	pkg, err := new(types.Config).Check("p", fset, f.files, f.info)
	if err != nil {
		t.Fatal(err)
	}
	f.Survey = New(fset, f.files, pkg, part)
	return f
}

// assignments notes the right-hand side of each assignment under the name on its left.
func (f fixture) assignments(note Noter) {
	for _, file := range f.files {
		for n := range ast.Preorder(file) {
			if assign, ok := n.(*ast.AssignStmt); ok {
				note(n.Pos(), types.ExprString(assign.Lhs[0]), types.ExprString(assign.Rhs[0]))
			}
		}
	}
}

func TestTable(t *testing.T) {
	f := load(t, nil, "var a, b int; func f() { a = 2; a = 1; a = 2 }", "func g() { a = 3; b = 4 }")
	table := f.Table("assigned", f.assignments)
	if got := table.Values("a"); !slices.Equal(got, []string{"1", "2"}) {
		t.Errorf("Values(a) = %q", got)
	}
	if table.For(7).Has("b") {
		t.Error("a note in a test file counts")
	}
	if got := f.TableWithBenchmarks("all", f.assignments).Notes("a"); len(got) != 3 || got[0].Value != "2" || got[2].Value != "3" {
		t.Errorf("Notes(a) = %v, want those of p.go first", got)
	}
	if asked := f.Log().Tables["assigned"].Asked; asked[Question{Key: "a"}] != Values || asked[Question{"b", 7}] != Presence {
		t.Errorf("asked %v", asked)
	}
}

func TestPartTakesOtherNotesFromItsHost(t *testing.T) {
	f := load(t, &Part{
		Covers: func(token.Pos) bool { return false },
		Notes:  func(string, string, Detail) []Note { return []Note{{1, "kept"}} },
	}, "var a int; func f() { a = 1 }", "")
	if got := f.Table("assigned", f.assignments).Values("a"); !slices.Equal(got, []string{"kept"}) {
		t.Errorf("Values(a) = %q", got)
	}
}

func TestKeysOfFieldsDifferAndOutlastEdits(t *testing.T) {
	keys := func(before string) (keys []string) {
		f := load(t, nil, before+"type (A struct{ x int }; B struct{ x int })", "")
		for _, name := range []string{"A", "B"} {
			keys = append(keys, f.Key(f.pkg.Scope().Lookup(name).Type().Underlying().(*types.Struct).Field(0)))
		}
		return keys
	}
	if before, after := keys(""), keys("func f() {}\n"); before[0] == before[1] || !slices.Equal(before, after) {
		t.Errorf("keys %q, then %q", before, after)
	}
}

func TestBodyIsLogged(t *testing.T) {
	f := load(t, nil, "func f() {}; func g() {}", "")
	fn := f.pkg.Scope().Lookup("g").(*types.Func)
	if decl := f.Body(fn); decl == nil || decl.Name.Name != "g" {
		t.Errorf("Body(g) = %v", decl)
	}
	if read := f.Log().Read; len(read) != 1 || !read[Dependency{Func: fn}] {
		t.Errorf("read %v", read)
	}
}
