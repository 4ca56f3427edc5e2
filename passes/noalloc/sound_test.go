package noalloc_test

import (
	"flag"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/testing/checktest"
	"github.com/perflint/perflint/internal/testing/testenv"
	"github.com/perflint/perflint/passes/noalloc"
)

var (
	seed      = flag.Uint64("seed", 1, "seed of TestSound")
	functions = flag.Int("functions", 400, "how many marked functions TestSound writes")
)

// TestSound runs random marked functions, and wants a finding in each that allocates without failing.
func TestSound(t *testing.T) {
	const batch = 2500
	g := &generator{Rand: rand.New(rand.NewPCG(*seed, 0))}
	var allocating, clean, proven int
	for done := 0; done < *functions; done += batch {
		count := min(batch, *functions-done)
		gopath := filepath.Join(t.ArtifactDir(), fmt.Sprint(done))
		dir := g.program(t, gopath, count)
		allocates := map[string]bool{}
		for index := range strings.FieldsSeq(testenv.Run(t, dir, "go", "run", "-trimpath", ".")) {
			allocates["F"+index] = true
		}
		action := checktest.Analyze(t, []*analysis.Analyzer{noalloc.Analyzer}, gopath, "m")[0]
		reported := map[string]bool{}
		for _, f := range action.Result.([]finding.Finding) {
			reported[f.Func.Name] = true
		}
		for i := range count {
			switch name := fmt.Sprint("F", i); {
			case allocates[name] && !reported[name]:
				t.Errorf("%s allocates, and passes:\n%s", name, source(action.Package.Syntax, name, action.Package.Fset))
			case allocates[name]:
				allocating++
			case !reported[name]:
				proven++
				fallthrough
			default:
				clean++
			}
		}
	}
	t.Logf("%d functions allocate and are reported; of %d that do not, %d are proven", allocating, clean, proven)
	if min(allocating, proven) < *functions/5 {
		t.Error("too few functions of one kind for the test to show anything")
	}
}

// program writes the module m, with count marked functions, and returns its folder.
func (g *generator) program(t *testing.T, gopath string, count int) string {
	g.main.Reset()
	g.dep.Reset()
	var subjects strings.Builder
	for i := range count {
		g.function(&g.main, "//perflint:noalloc", fmt.Sprint("F", i), 0)
		fmt.Fprintf(&subjects, "{F%d, func(p *int, s string) (*int, error) { return F%[1]d(p, s) }},\n", i)
	}
	const imports = "\nimport (\"strconv\"; \"strings\")\nvar _, _ = strconv.Itoa, strings.Index\n"
	dir := filepath.Join(gopath, "src", "m")
	for name, text := range map[string]string{
		"go.mod":         "module m\n\ngo 1.26\n",
		"dep/prelude.go": read(t, "testdata/prelude.go"),
		"dep/helpers.go": "package dep" + imports + g.dep.String(),
		"measure.go":     read(t, "testdata/measure.go"),
		"marked.go":      "package main\nimport . \"m/dep\"" + imports + g.main.String(),
		"subjects.go":    "package main\nvar subjects = []subject{\n" + subjects.String() + "}\n",
	} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func read(t *testing.T, name string) string {
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func source(files []*ast.File, name string, fset *token.FileSet) string {
	var text strings.Builder
	for _, file := range files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Name.Name == name {
				if err := format.Node(&text, fset, decl); err != nil {
					return err.Error()
				}
			}
		}
	}
	return text.String()
}
