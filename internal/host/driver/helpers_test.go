package driver

import (
	"fmt"
	"go/ast"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"
	"golang.org/x/tools/txtar"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
)

// A weight is the fact of the toy analysis: how many calls of println a function leads to.
type weight struct{ Prints int }

func (*weight) AFact() {}

// A world is a folder of modules, a cache, and a driver with a toy check. That check finds the
// calls that lead to println, and the variables called "sized".
type world struct {
	*testing.T
	dir, cache string
	driver     *Driver

	mu       sync.Mutex
	analysed []string // since the last call of lint
	during   func(pass *analysis.Pass)
}

func newWorld(t *testing.T, archive string) *world {
	w := &world{T: t, dir: filepath.Join(t.TempDir(), "a földer"), cache: t.TempDir()}
	t.Setenv("PERFLINT_CACHE", w.cache)
	w.write("go.mod", "module m\n\ngo 1.26\n")
	w.extract(archive)
	w.restart()
	return w
}

// restart stands for a new process.
func (w *world) restart() {
	weights := &analysis.Analyzer{
		Name: "weights", FactTypes: []analysis.Fact{new(weight)},
		Run: func(pass *analysis.Pass) (any, error) { return w.weigh(pass), nil },
	}
	w.driver = New([]*analysis.Analyzer{{
		Name: "heavy", Requires: []*analysis.Analyzer{weights}, ResultType: reflect.TypeFor[*check.Record](),
		Run: func(pass *analysis.Pass) (any, error) {
			return &check.Record{Findings: pass.ResultOf[weights].([]finding.Finding)}, nil
		},
	}})
}

func (w *world) weigh(pass *analysis.Pass) (found []finding.Finding) {
	w.mu.Lock()
	w.analysed = append(w.analysed, pass.Pkg.Path())
	w.mu.Unlock()
	if w.during != nil {
		w.during(pass)
	}
	record := func(n ast.Node, what string) {
		at := pass.Fset.Position(n.Pos())
		span := finding.Span{File: at.Filename, Start: finding.Position{Line: at.Line}}
		var origin finding.Span
		if filepath.Ext(at.Filename) != ".go" {
			origin.File = pass.Fset.File(n.Pos()).Name()
		}
		found = append(found, finding.Finding{Rule: "heavy/call", Span: span, Origin: origin, What: what})
	}
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			var total, callee weight
			for n := range ast.Preorder(decl) {
				switch n := n.(type) {
				case *ast.Ident:
					if v := pass.TypesInfo.Defs[n]; v != nil && n.Name == "sized" {
						record(n, fmt.Sprint(pass.TypesSizes.Sizeof(v.Type()), "B"))
					} else if pass.TypesInfo.Uses[n] == types.Universe.Lookup("println") {
						total.Prints++
					}
				case *ast.CallExpr:
					if fn := typeutil.StaticCallee(pass.TypesInfo, n); fn != nil && pass.ImportObjectFact(fn.Origin(), &callee) {
						total.Prints += callee.Prints
						record(n, fmt.Sprint(fn.Name(), "=", callee.Prints))
					}
				}
			}
			if fn, ok := decl.(*ast.FuncDecl); ok && total.Prints > 0 {
				pass.ExportObjectFact(pass.TypesInfo.Defs[fn.Name], &total)
			}
		}
	}
	return found
}

func (w *world) path(name string) string { return filepath.Join(w.dir, name) }

func (w *world) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *world) write(name, content string) {
	w.Helper()
	w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o777))
	w.must(os.WriteFile(w.path(name), []byte(content), 0o666))
}

// extract writes the files of an archive, and removes those that it gives as empty.
func (w *world) extract(archive string) {
	w.Helper()
	for _, file := range txtar.Parse([]byte(archive)).Files {
		if len(file.Data) == 0 {
			w.must(os.RemoveAll(w.path(file.Name)))
		} else {
			w.write(file.Name, string(file.Data))
		}
	}
}

// edited returns the content of a file with one change.
func (w *world) edited(name, old, new string) []byte {
	w.Helper()
	content, err := os.ReadFile(w.path(name))
	w.must(err)
	if !strings.Contains(string(content), old) {
		w.Fatalf("%s lacks %q", name, old)
	}
	return []byte(strings.Replace(string(content), old, new, 1))
}

func (w *world) edit(name, old, new string) {
	w.Helper()
	w.write(name, string(w.edited(name, old, new)))
}

// walk calls f for everything in dir.
func (w *world) walk(dir string, f func(name string, isDir bool) error) {
	w.Helper()
	w.must(filepath.WalkDir(dir, func(name string, entry os.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return f(name, entry.IsDir())
	}))
}

// age dates all files back, so that a listing of them can be kept.
func (w *world) age() {
	past := time.Now().Add(-time.Minute)
	w.walk(filepath.Dir(w.dir), func(name string, _ bool) error { return os.Chtimes(name, past, past) })
}

func (w *world) complete(req Request) Request {
	req.Dir, req.Settings = absolute(w.dir, req.Dir), new(settings.Resolver)
	req.Env = append([]string{"GOPROXY=off"}, req.Env...)
	if req.Patterns == nil {
		req.Patterns = []string{"./..."}
	}
	return req
}

// lint returns the findings and errors of a request on one line.
func (w *world) lint(req Request) string {
	w.mu.Lock()
	w.analysed = nil
	w.mu.Unlock()
	req.Extras.Tests = true // the toy check knows no cold code
	packages, err := w.driver.Run(w.Context(), w.complete(req))
	var lines []string
	if err != nil {
		lines = append(lines, "failed: "+err.Error())
	}
	for _, p := range packages {
		for _, f := range p.Findings {
			lines = append(lines, fmt.Sprintf("%s:%d %s", f.Span.File, f.Span.Start.Line, f.What))
		}
		for _, e := range p.Errors {
			lines = append(lines, "error: "+e.Error())
		}
	}
	return filepath.ToSlash(strings.ReplaceAll(strings.Join(lines, "; "), w.dir+string(filepath.Separator), ""))
}

func (w *world) want(req Request, want string) {
	w.Helper()
	if got := w.lint(req); got != want {
		w.Errorf("\n got: %s\nwant: %s", got, want)
	}
}

func (w *world) wantAnalysed(want ...string) {
	w.Helper()
	if slices.Sort(w.analysed); !slices.Equal(w.analysed, want) {
		w.Errorf("analysed %q, want %q", w.analysed, want)
	}
}

// chain is a module in which top reaches a method of low without importing it.
const chain = `
-- low/low.go --
package low

type T struct{ a int64 }

func (T) M() { println() }

func F() { println() }
-- mid/mid.go --
package mid

import "m/low"

func New() low.T { return low.T{} }
-- top/top.go --
package top

import "m/mid"

func Top() { mid.New().M() }

var sized = mid.New()
`

const chainFindings = "top/top.go:5 M=1; top/top.go:7 8B"
