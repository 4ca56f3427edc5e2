package rewrite

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/testing/testenv"
)

// stubs imports packages that each declare func F(...int) int and type T int.
type stubs struct{}

func (stubs) Import(importPath string) (*types.Package, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", "package "+path.Base(importPath)+"; func F(...int) int; type T int; type hidden int; var H hidden", 0)
	if err != nil {
		return nil, err
	}
	return new(types.Config).Check(importPath, fset, []*ast.File{file}, nil)
}

func load(t *testing.T, text string) *analysis.Pass {
	t.Helper()
	// What follows a line of dashes is a file of another build.
	dir := t.TempDir()
	for i, part := range strings.Split(text, "---") {
		if err := os.WriteFile(filepath.Join(dir, []string{"p.go", "p_plan9.go"}[i]), []byte(part), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	pass := &analysis.Pass{
		Fset:       token.NewFileSet(),
		ReadFile:   os.ReadFile,
		TypesSizes: types.SizesFor("gc", "amd64"),
		TypesInfo: &types.Info{
			Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{},
			Implicits: map[ast.Node]types.Object{}, Scopes: map[ast.Node]*types.Scope{}, FileVersions: map[*ast.File]string{},
		},
	}
	file, err := parser.ParseFile(pass.Fset, filepath.Join(dir, "p.go"), nil, parser.ParseComments)
	if err == nil {
		pass.Files = []*ast.File{file}
		pass.Pkg, err = (&types.Config{Importer: stubs{}, FakeImportC: true}).Check("p", pass.Fset, pass.Files, pass.TypesInfo)
	}
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	testenv.Require(t, pass, effects.Analyzer)
	testenv.Require(t, pass, model.Analyzer)
	return pass
}

const refused = ""

// A change edits the node at c.
type change func(fix *Fix, c inspector.Cursor)

// expect applies a change to the node between « and », with either kind of line end.
// The result must type-check.
func expect(t *testing.T, marked, want string, edit change) {
	t.Helper()
	for _, newline := range []string{"\n", "\r\n"} {
		before, rest, _ := strings.Cut(strings.ReplaceAll(marked, "\n", newline), "«")
		inside, after, _ := strings.Cut(rest, "»")
		got := before + inside + after
		pass := load(t, got)
		start := pass.Files[0].FileStart
		c, _ := inspector.New(pass.Files).Root().FindByPos(start+token.Pos(len(before)), start+token.Pos(len(before+inside)))
		fix := New(pass).Fix(c, "")
		edit(fix, c)
		if built := fix.Build(); built == nil {
			got = refused
		} else {
			for i := len(built.TextEdits) - 1; i >= 0; i-- {
				e := built.TextEdits[i]
				got = got[:e.Pos-start] + string(e.NewText) + got[e.End-start:]
			}
			load(t, got)
		}
		if want := strings.ReplaceAll(want, "\n", newline); got != want {
			t.Errorf("from %q\n got %q\nwant %q", marked, got, want)
		}
	}
}

func TestImports(t *testing.T) {
	group := func(lines ...string) string {
		return "import (\n\t" + strings.ReplaceAll(strings.Join(lines, "\n\t"), "\t\n", "\n") + "\n)\n\n"
	}
	const fmtKept = "var _ fmt.T\n"
	for _, test := range []struct{ name, imports, old, rest, uses, wantImports, wantNew string }{
		{"none", "", "1", "", "strconv", "import \"strconv\"\n\n", "strconv.F()"},
		{"none, two new", "", "1", "", "strconv bytes", group(`"bytes"`, `"strconv"`), "strconv.F() + bytes.F()"},
		{"single swapped", "import \"fmt\"\n\n", "fmt.F()", "", "strconv", "import \"strconv\"\n\n", "strconv.F()"},
		{"single removed", "import \"fmt\"\n\n", "fmt.F()", "", "", "", "0"},
		{"single grown", "import \"fmt\" // why\n\n", "fmt.F()", fmtKept, "strconv bytes", group(`"bytes"`, `"fmt" // why`, `"strconv"`), "strconv.F() + bytes.F()"},
		{"single foreign", "import \"a.org/fmt\"\n\n", "1", fmtKept, "strconv", group(`"strconv"`, ``, `"a.org/fmt"`), "strconv.F()"},
		{"group sorted", group(`"fmt"`, `_ "time"`), "fmt.F()", "", "strconv", group(`"strconv"`, `_ "time"`), "strconv.F()"},
		{"group of foreign", group(`"a.org/fmt"`), "1", fmtKept, "strconv", group(`"strconv"`, ``, `"a.org/fmt"`), "strconv.F()"},
		{"first run removed", group(`"fmt"`, ``, `_ "a.org/b"`), "fmt.F()", "", "", group(`_ "a.org/b"`), "0"},
		{"last run removed", group(`_ "os"`, ``, `"fmt"`), "fmt.F()", "", "", group(`_ "os"`), "0"},
		{"foreign, whose init would go", group(`"a.org/fmt"`), "fmt.F()", "", "", "", refused},
		{"renamed, removed", group(`text "fmt"`), "text.F()", "", "strconv", group(`"strconv"`), "strconv.F()"},
		{"renamed, used", "import sc \"strconv\"\n\n", "1", "var _ sc.T\n", "strconv", "import sc \"strconv\"\n\n", "sc.F()"},
		{"dotted, removed", "import . \"fmt\"\n\n", "F()", "", "", "", "0"},
		{"dotted, used", "import . \"strconv\"\n\n", "F(1)", "", "strconv", "import . \"strconv\"\n\n", "F()"},
		{"blank", "import _ \"strconv\"\n\n", "1", "", "strconv", group(`_ "strconv"`, `"strconv"`), "strconv.F()"},
		{"cgo", "// int x;\nimport \"C\"\n\n", "1", "", "strconv", "import \"strconv\"\n\n// int x;\nimport \"C\"\n\n", "strconv.F()"},
		{"one line", "import (_ \"os\"; _ \"io\")\n\n", "1", "", "strconv", "import \"strconv\"\n\nimport (_ \"os\"; _ \"io\")\n\n", "strconv.F()"},
		{"name of a global", "", "1", "var strconv int\n", "strconv", "", refused},
		{"name in another build", "", "1", "---package p; var strconv int", "strconv", "", refused},
		{"name in another package", "", "1", "---package main; var strconv int", "strconv", "import \"strconv\"\n\n", "strconv.F()"},
		{"name of another import", "import \"a.org/cmp\"\n\n", "1", "var _ cmp.T\n", "cmp", "", refused},
	} {
		t.Run(test.name, func(t *testing.T) {
			want := refused
			if test.wantNew != refused {
				want = "\ufeffpackage p // é\n\n" + test.wantImports + "var x = " + test.wantNew + "\n" + test.rest
			}
			expect(t, "\ufeffpackage p // é\n\n"+test.imports+"var x = «"+test.old+"»\n"+test.rest, want, func(fix *Fix, c inspector.Cursor) {
				calls := []string{"0"}
				for i, importPath := range strings.Fields(test.uses) {
					calls = append(calls[:i], fix.Qualified(importPath, "F")+"()")
				}
				fix.ReplaceExpr(c, strings.Join(calls, " + "))
			})
		})
	}
}

// inFunc is expect for the body of a function with the parameters a, b int and s string.
func inFunc(t *testing.T, body, want string, edit change) {
	t.Helper()
	file := func(body string) string {
		return "package p\n\nimport \"os\"\n\nvar _ os.T\n\ntype T struct{ n int }\n\nfunc f(a, b int, s string) {\n\t" + body + "\n}\n"
	}
	if want != refused {
		want = file(want)
	}
	expect(t, file(body), want, edit)
}

func TestReplaceExpr(t *testing.T) {
	for _, test := range [][3]string{
		{"_ = 2 * «a»", "a + b", "_ = 2 * (a + b)"},
		{"_ = 2 - «a»", "a - b", "_ = 2 - (a - b)"},
		{"_ = «a» - 2", "a - b", "_ = a - b - 2"},
		{"_ = -«a»", "a * b", "_ = -(a * b)"},
		{"_ = «s»[1:]", `s + "x"`, `_ = (s + "x")[1:]`},
		{"_ = s + «s»", `s + "x"`, `_ = s + s + "x"`},
		{"print(«a», b)", "a + b", "print(a+b, b)"},
		{"print(«a»)", "a+b", "print(a + b)"},
		{"if «a» > 0 {\n\t}", "T{}.n", "if (T{}.n) > 0 {\n\t}"},
		{"_ = «a /* why */ + b»", "b", refused},
		{"_ = «a /* why */ + b»", "b /* why */ + a", "_ = b /* why */ + a"},
		{"c := 1\n\t_ = «c»", "a", refused},
		{"c := 1\n\t_ = c + «c»", "a", "c := 1\n\t_ = c + a"},
	} {
		inFunc(t, test[0], test[2], func(fix *Fix, c inspector.Cursor) { fix.ReplaceExpr(c, test[1]) })
	}
}

func TestSpacesInKeptText(t *testing.T) {
	addOperand := func(fix *Fix, c inspector.Cursor) {
		call := c.Node().(*ast.CallExpr)
		fix.Replace(call.Fun, "println")
		fix.Insert(call.Rparen, ", s")
	}
	inFunc(t, "_ = 0\n\t«print(a + b)» // Why.", "_ = 0\n\tprintln(a+b, s) // Why.", addOperand)
	inFunc(t, "_ = 0\n\t«print(a,b)» // Why.", "_ = 0\n\tprintln(a,b, s) // Why.", addOperand)
}

func TestStatements(t *testing.T) {
	before := func(fix *Fix, c inspector.Cursor) { fix.InsertBefore(c, "if a > 0 {\n\ts = `\n`\n}") }
	inFunc(t, "// Why.\n\t«a++»", "if a > 0 {\n\t\ts = `\n`\n\t}\n\t// Why.\n\ta++", before)
	inFunc(t, "b++; «a++»", refused, before)
	inFunc(t, "goto end\n\t«a++»\nend:", refused, before)

	after := func(fix *Fix, c inspector.Cursor) { fix.InsertAfter(c, "b++") }
	inFunc(t, "«a++» // Why.", "a++ // Why.\n\tb++", after)
	inFunc(t, "if «a++»; a > 0 {\n\t}", refused, after)

	remove := func(fix *Fix, c inspector.Cursor) { fix.DeleteStmt(c) }
	inFunc(t, "«a++»\n\tb++", "b++", remove)
	inFunc(t, "«a++» // Why.", "// Why.", remove)
}

func TestNames(t *testing.T) {
	inFunc(t, "«a++»\n\tb2 := 0\n\t_ = b2", "var c, b3, b4 int\n\t_, _, _ = c, b3, b4\n\tb2 := 0\n\t_ = b2", func(fix *Fix, c inspector.Cursor) {
		names := fix.Fresh("a", "os", "len", "c") + ", " + fix.Fresh("b") + ", " + fix.Fresh("b", "c")
		fix.ReplaceStmt(c, "var "+names+" int", "_, _, _ = "+names)
	})
	useOS := func(fix *Fix, c inspector.Cursor) { fix.Replace(c.Node(), fix.Qualified("os", "F")+"()") }
	inFunc(t, "os := 1\n\t_ = os + «a»", refused, useOS)
	inFunc(t, "os := «a»\n\t_ = os", "os := os.F()\n\t_ = os", useOS)

	zero := func(fix *Fix, c inspector.Cursor) {
		fix.Replace(c.Node(), "*new("+fix.Type(fix.src.pass.TypesInfo.TypeOf(c.Node().(ast.Expr)))+")")
	}
	inFunc(t, "_ = «map[os.T][]T{}»", "_ = *new(map[os.T][]T)", zero)
	inFunc(t, "_ = «os.H»", refused, zero)
	inFunc(t, "int := 1\n\t_ = int + «a»", refused, zero)
}

func TestRequire(t *testing.T) {
	const text = "//go:build go1.22\n\npackage p\n\nvar x = "
	for release, want := range map[string]string{"go1.22": text + "2\n", "go1.23": refused} {
		expect(t, text+"«1»\n", want, func(fix *Fix, c inspector.Cursor) {
			fix.Require(release)
			fix.Replace(c.Node(), "2")
		})
	}
}

func TestExpand(t *testing.T) {
	inFunc(t, "_ = «a + b»", "_ = int(int8(a+b)) * (a + b) * os.F(a+b)", func(fix *Fix, c inspector.Cursor) {
		holes := Holes{"x": {Expr: c.Node().(ast.Expr)}, "g": {Text: "os.F"}}
		fix.Replace(c.Node(), fix.Expand(MustTemplate("int(int8(x)) * x * g(int(x))"), holes))
	})
}

func TestMeaningIsKept(t *testing.T) {
	remove := func(fix *Fix, c inspector.Cursor) { fix.DeleteStmt(c) }
	inFunc(t, "if a > 0 {\n\t\t«b := 1»\n\t\t_ = b\n\t}", refused, remove)

	shadow := func(fix *Fix, c inspector.Cursor) { fix.InsertBefore(c, "b := b") }
	inFunc(t, "if a > 0 {\n\t\t«_ = &b»\n\t}", refused, shadow)
	inFunc(t, "if a > 0 {\n\t\t«_ = &b»\n\t}", "if a > 0 {\n\t\tb := b\n\t\t_ = &b\n\t}", func(fix *Fix, c inspector.Cursor) {
		fix.Redeclare("b")
		shadow(fix, c)
	})

	inFunc(t, "«a++»", refused, func(fix *Fix, c inspector.Cursor) {
		fix.Replace(c.Node(), "if os := 1; os > "+fix.Qualified("os", "F")+"() {}")
	})

	inline := func(fix *Fix, c inspector.Cursor) {
		fix.DeleteStmt(c)
		fix.Replace(fix.src.effects.Uses(fix.src.effects.Var(c.Node().(*ast.AssignStmt).Lhs[0]))[0].Ident.Node(), "a")
	}
	inFunc(t, "«c := a»\n\tif b := 1; b > c {\n\t}", "if b := 1; b > a {\n\t}", inline)
	inFunc(t, "«c := a»\n\tif a := 1; a > c {\n\t}", refused, inline)
}

func TestBuiltinOfAnotherBuild(t *testing.T) {
	expect(t, "package p\n\nvar x = «1»\n---package p; func min(a, b int) int", refused, func(fix *Fix, c inspector.Cursor) {
		fix.Replace(c.Node(), fix.Builtin("min")+"(1, 2)")
	})
}

func TestDeclare(t *testing.T) {
	hoist := func(fix *Fix, c inspector.Cursor) {
		name := fix.FreshGlobal("one")
		fix.Declare("var "+name+" = 1", c.Node().(ast.Expr))
		fix.Replace(c.Node(), name)
	}
	const head, directed = "package p\n\n// A section.\n\n", "//go:noinline\n\n// Doc.\nfunc f(a int) int { return "
	expect(t, head+directed+"«1» }\n", head+"var one = 1\n\n"+directed+"one }\n", hoist)
	expect(t, head+directed+"«a» }\n", refused, hoist)
	const other = " }\n---package p; func _() { one() }"
	expect(t, head+directed+"«1»"+other, head+"var one2 = 1\n\n"+directed+"one2"+other, hoist)
	expect(t, head+directed+"«1» }\n", refused, func(fix *Fix, c inspector.Cursor) {
		fix.Insert(topLevel(c).Node().(*ast.FuncDecl).Doc.Pos(), "var one = 1\n\n")
	})
}

func TestOfferStatesWhyThereIsNoFix(t *testing.T) {
	inFunc(t, "«a++»", refused, func(fix *Fix, c inspector.Cursor) {
		fix.Replace(c.Node(), "b++")
		fix.Unless("a is read")
		if remedy, _ := fix.Offer("count b", finding.AsClear); remedy != finding.Conditional("count b, unless a is read") {
			t.Errorf("the remedy is %+v", remedy)
		}
	})
}
