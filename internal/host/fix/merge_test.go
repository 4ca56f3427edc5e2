package fix

import (
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/findings/finding"
)

// rewrite returns a fix that makes the given replacements in src, as pairs of old and new text. A
// "|" in the old text ends context that is not replaced.
func rewrite(t *testing.T, file, src string, pairs ...string) *finding.Fix {
	t.Helper()
	fix := &finding.Fix{Message: "rewrite"}
	for ; len(pairs) > 0; pairs = pairs[2:] {
		context, old, ok := strings.Cut(pairs[0], "|")
		if !ok {
			context, old = "", context
		}
		at := strings.Index(src, context+old)
		if at < 0 {
			t.Fatalf("no %q in %q", pairs[0], src)
		}
		at += len(context)
		fix.Edits = append(fix.Edits, finding.Edit{File: file, Start: at, End: at + len(old), New: pairs[1]})
	}
	return fix
}

var mergeTests = []struct {
	name, src string
	fixes     [][]string
	want      string
}{{
	"an overlapping fix waits",
	"package p\n\nvar a, b = f(g(1)), h(2)\n",
	[][]string{{"f(g(1))", "g(1)"}, {"g(1)", "1"}, {"h(2)", "2"}},
	"package p\n\nvar a, b = g(1), 2\n",
}, {
	"a fix waits as a whole",
	"package p\n\nvar a, b = f(1), h(2)\n",
	[][]string{{"f(1)", "1"}, {"h(2)", "2", "f(1)", "3"}},
	"package p\n\nvar a, b = 1, h(2)\n",
}, {
	"an insertion does not join a replacement",
	"package p\n\nvar a = f(x)\n",
	[][]string{{"x", "y + z"}, {"f(|", "*"}},
	"package p\n\nvar a = f(y + z)\n",
}, {
	"identical edits are made once",
	"package p\n\nvar a, b, c = f(1), g(2), h(3)\n",
	[][]string{{"f(|", "-", "g(2)", "2"}, {"f(|", "-", "h(3)", "3"}, {"f(|", "-", "h(3)", "3"}},
	"package p\n\nvar a, b, c = f(-1), 2, 3\n",
}, {
	"whole lines go in at one point",
	"package p\n\nfunc f() { g(1, 2) }\n",
	[][]string{{"p\n\n|", "var a = 1\n\n", "1", "a"}, {"p\n\n|", "var b = 2\n\n", "2", "b"}},
	"package p\n\nvar a = 1\n\nvar b = 2\n\nfunc f() { g(a, b) }\n",
}, {
	"imports are added once and removed with their last use",
	"package p\n\nimport \"fmt\"\n\nvar a, b, c = fmt.A(), fmt.B(), fmt.C()\n",
	[][]string{
		{`import "fmt"`, "import (\n\t\"fmt\"\n\t\"strconv\"\n)", "fmt.A", "strconv.A"},
		{`import "fmt"`, "import (\n\t\"fmt\"\n\t\"strconv\"\n)", "fmt.B", "strconv.B"},
		{`import "fmt"`, "import (\n\t\"fmt\"\n\tbytes2 \"bytes\"\n)", "fmt.C", "bytes2.C"},
	},
	"package p\n\nimport (\n\tbytes2 \"bytes\"\n\t\"strconv\"\n)\n\nvar a, b, c = strconv.A(), strconv.B(), bytes2.C()\n",
}, {
	"a lone import stays lone",
	"package p\n\nimport \"fmt\"\n\nvar a, b = fmt.A, fmt.B\n",
	[][]string{{`"fmt"`, "(\n\t\"fmt\"\n\t\"os\"\n)", "fmt.A", "os.A"}, {"fmt.B", "2"}},
	"package p\n\nimport \"os\"\n\nvar a, b = os.A, 2\n",
}, {
	"a local name does not keep an import",
	"package p\n\nimport \"fmt\" // why\n\nvar a, b = fmt.A, fmt.B\n\nfunc f(fmt T) { fmt.M() }\n",
	[][]string{{"fmt.A", "1"}, {"fmt.B", "2"}},
	"package p\n\n// why\n\nvar a, b = 1, 2\n\nfunc f(fmt T) { fmt.M() }\n",
}, {
	"an import that one fix removes stays for another",
	"package p\n\nimport \"sort\"\n\nvar a, b = sort.A, 2\n",
	[][]string{{"import \"sort\"\n\n", "", "sort.A", "1"}, {"2", "sort.B"}},
	"package p\n\nimport \"sort\"\n\nvar a, b = 1, sort.B\n",
}, {
	"imports of unknown name stay",
	"package p\n\nimport (\n\t_ \"embed\"\n\t. \"fmt\"\n\t\"math/rand/v2\"\n)\n\nvar a, b = rand.A, f(2)\n",
	[][]string{{"f(2)", "2"}},
	"package p\n\nimport (\n\t_ \"embed\"\n\t. \"fmt\"\n\t\"math/rand/v2\"\n)\n\nvar a, b = rand.A, 2\n",
}, {
	"a new name does not capture another fix's",
	"package p\n\nfunc f() {\n\tfor _, x := range xs {\n\t\tfor _, y := range ys {\n\t\t\tg(x, y)\n\t\t}\n\t}\n}\n",
	[][]string{{"_, x", "i", "g(|x", "xs[i]"}, {"_, y", "i", "g(x, |y", "ys[i]"}},
	"package p\n\nfunc f() {\n\tfor i := range xs {\n\t\tfor _, y := range ys {\n\t\t\tg(xs[i], y)\n\t\t}\n\t}\n}\n",
}, {
	"fixes do not share a new variable",
	"package p\n\nfunc f() {\n\ts += a\n\tt += b\n}\n",
	[][]string{{"{\n\t|", "var sb B\n\t", "+= a", "= sb.W(a)"}, {"{\n\t|", "var sb B\n\t", "+= b", "= sb.W(b)"}},
	"package p\n\nfunc f() {\n\tvar sb B\n\ts = sb.W(a)\n\tt += b\n}\n",
}, {
	"new text does not name a variable that another fix removes",
	"package p\n\nfunc f() {\n\tk := g()\n\th(k)\n\th(1)\n}\n",
	[][]string{{"k := g()\n\th(k)", "h(g())"}, {"1", "k"}},
	"package p\n\nfunc f() {\n\th(g())\n\th(1)\n}\n",
}, {
	"a formatted file stays formatted",
	"package p\n\nvar (\n\ta = f(100) // a\n\tb = 2      // b\n)\n",
	[][]string{{"f(100)", "1"}},
	"package p\n\nvar (\n\ta = 1 // a\n\tb = 2 // b\n)\n",
}, {
	"another file keeps its looks",
	"//  Doc.\npackage   p\n\nimport (\n\t\"fmt\"\n\t\"os\"\n)\nvar a,b  = fmt.A,fmt.B\nvar c=os.C",
	[][]string{{"fmt.A", "1"}, {"fmt.B", "2"}},
	"//  Doc.\npackage   p\n\nimport (\n\t\"os\"\n)\nvar a,b  = 1,2\nvar c=os.C",
}}

func TestMerge(t *testing.T) {
	for _, test := range mergeTests {
		for name, l := range map[string]layout{"plain": {}, "CRLF and BOM": {crlf: true, marked: true}} {
			t.Run(test.name+"/"+name, func(t *testing.T) {
				src, want := l.lineEnds(test.src), l.lineEnds(test.want)
				if l.marked {
					src, want = byteOrderMark+src, byteOrderMark+want
				}
				var fixes []*finding.Fix
				for _, pairs := range test.fixes {
					var adjusted []string
					for i := 0; i < len(pairs); i += 2 {
						adjusted = append(adjusted, l.lineEnds(pairs[i]), pairs[i+1])
					}
					fixes = append(fixes, rewrite(t, "p.go", src, adjusted...))
				}
				got, err := Merge("p.go", []byte(src), fixes)
				if err != nil || string(got) != want {
					t.Errorf("got %q, %v\nwant %q", got, err, want)
				}
			})
		}
	}
}

func TestMergeLeavesOutFixesToOtherFiles(t *testing.T) {
	const src = "package p\n\nvar a = 1\n"
	fix := rewrite(t, "p.go", src, "1", "2")
	fix.Edits = append(fix.Edits, finding.Edit{File: "q.go"})
	if got, err := Merge("p.go", []byte(src), []*finding.Fix{fix}); err != nil || string(got) != src {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestMergeRefusesAnEditOutsideTheFile(t *testing.T) {
	fix := &finding.Fix{Edits: []finding.Edit{{File: "p.go", Start: 50, End: 60}}}
	if _, err := Merge("p.go", []byte("package p\n"), []*finding.Fix{fix}); err == nil {
		t.Error("no error")
	}
}

func TestOneNewPackageLevelNameARound(t *testing.T) {
	const src = "package p\n\nfunc _() { g(1) }\n"
	sources := map[string][]byte{}
	var fixes []*finding.Fix
	for _, name := range []string{"p/a.go", "p/b.go", "q/a.go"} {
		sources[name] = []byte(src)
		fixes = append(fixes, rewrite(t, name, src, "p\n\n|", "var one = 1\n\n", "g(|1", "one"))
	}
	texts, _, err := merge(sources, fixes)
	if err != nil || texts["p/a.go"] == nil || texts["p/b.go"] != nil || texts["q/a.go"] == nil {
		t.Errorf("got %q, %v", texts, err)
	}
}
