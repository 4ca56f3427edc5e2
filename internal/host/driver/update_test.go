package driver

import (
	"fmt"
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/finding"
)

// layers has enough code that a few functions are a small part of it.
var layers = `
-- low/low.go --
package low

var Kept *int

//go:noinline
func Use(p *int) { *p = 1 }

//go:noinline
func Other() {}
-- app/app.go --
package app

import "m/low"

//go:noinline
func Caller() {
	var x int
	low.Use(&x)
}

//go:noinline
func Apart() {
	println("` + strings.Repeat("-", 2000) + `")
}
-- app/app_test.go --
package app

func TestBox() { var x float64; sink = x + x }

var sink any
`

// watch runs the real checks as a new process. It returns the rules that are found, and the
// functions of package app that were analysed.
func (w *world) watch(req Request) (rules []finding.Rule, functions []string) {
	w.Helper()
	probe := &analysis.Analyzer{
		Name: "probe", Requires: []*analysis.Analyzer{survey.Analyzer}, ResultType: reflect.TypeFor[*check.Record](),
		Run: func(pass *analysis.Pass) (any, error) {
			for _, file := range pass.Files {
				for _, decl := range file.Decls {
					fn, ok := decl.(*ast.FuncDecl)
					if ok && pass.Pkg.Name() == "app" && pass.ResultOf[survey.Analyzer].(*survey.Survey).Covers(fn.Pos()) {
						functions = append(functions, fn.Name.Name)
					}
				}
			}
			return new(check.Record), nil
		},
	}
	req.Tests = true
	packages, err := New(append(slices.Clip(analyzers.Suite.Recorders), probe)).Run(w.Context(), w.complete(req))
	w.must(err)
	for _, p := range packages {
		if p.Incomplete {
			w.Fatal(p.Errors)
		}
		for _, f := range p.Findings {
			rules = append(rules, f.Rule)
		}
	}
	return rules, functions
}

func TestEditCostsItsFunctions(t *testing.T) {
	w := newWorld(t, layers)
	w.watch(Request{})
	for _, step := range []struct {
		name, file, old, new string
		analysed             []string
		escapes              bool
	}{
		{"body", "app/app.go", "var x int", "x := 2", []string{"Caller"}, false},
		{"imported function that is not used", "low/low.go", "Other() {}", "Other() { Kept = new(1) }", nil, false},
		{"imported function that begins to leak", "low/low.go", "*p = 1", "Kept = p", []string{"Caller"}, true},
		{"test", "app/app_test.go", "x + x", "x * x", nil, true},
		{"new function", "app/app.go", "-\")\n}\n", "-\")\n}\n\nfunc added() {}\n", []string{"added"}, true},
		{"comment at the end", "app/app.go", "func added() {}\n", "func added() {}\n\n// next will\n", nil, true},
		{"new type", "app/app.go", "func added() {}", "type added int", []string{"Caller", "Apart"}, true},
		{"comment on a type", "app/app.go", "type added", "// It counts.\ntype added", nil, true},
	} {
		w.edit(step.file, step.old, step.new)
		rules, analysed := w.watch(Request{})
		if escapes := slices.Contains(rules, "escape/variable"); !slices.Equal(analysed, step.analysed) || escapes != step.escapes {
			t.Errorf("%s: analysed %q and found %q, want %q", step.name, analysed, rules, step.analysed)
		}
	}
}

func TestImportThatOthersHaveCostsItsFile(t *testing.T) {
	w := newWorld(t, layers+"-- app/more.go --\npackage app\n\nfunc more() {}\n")
	w.watch(Request{})
	const plain = "func more() {}"
	using := func(path, call string) string { return "import \"" + path + "\"\n\nfunc more() { " + call + " }" }
	for _, step := range []struct {
		old, new string
		analysed []string
	}{
		{plain, using("m/low", "low.Other()"), []string{"more"}},
		{using("m/low", "low.Other()"), plain, []string{"more"}},
		{plain, using("errors", "_ = errors.ErrUnsupported"), []string{"Caller", "Apart", "more"}},
	} {
		w.edit("app/more.go", step.old, step.new+" // "+strings.Join(step.analysed, "")+"\n")
		if _, analysed := w.watch(Request{}); !slices.Equal(analysed, step.analysed) {
			t.Errorf("%q: analysed %q, want %q", step.new, analysed, step.analysed)
		}
	}
}

func TestExtrasAreMadeOnRequest(t *testing.T) {
	w := newWorld(t, layers)
	w.edit("low/low.go", "Other() {}", "Other() { Kept = new(1) }")
	has := func(req Request, check string) bool {
		rules, _ := w.watch(req)
		return slices.ContainsFunc(rules, func(rule finding.Rule) bool { return rule.Matches(check) })
	}
	if has(Request{}, "alloc") || has(Request{}, "boxing") {
		t.Error("a default run has notes, or findings in tests")
	}
	if !has(Request{Extras: finding.Extras{Notes: true}}, "alloc") || !has(Request{Extras: finding.Extras{Tests: true}}, "boxing") {
		t.Error("extras are missing")
	}
	w.edit("app/app_test.go", "func TestBox", "//perflint:noalloc\nfunc TestBox")
	if !has(Request{}, "noalloc") {
		t.Error("a directive in a test has no effect")
	}
}

func init() { strict = true }

func TestEditOfCalleeAndRemovalOfItsCaller(t *testing.T) {
	w := newWorld(t, layers)
	w.edit("app/app.go", "//go:noinline\nfunc Apart", "func callee() {}\n\nfunc gone() { callee() }\n\n//go:noinline\nfunc Apart")
	w.watch(Request{})
	w.edit("app/app.go", "{}\n\nfunc gone() { callee() }", "{ _ = 1 }")
	if _, analysed := w.watch(Request{}); !slices.Contains(analysed, "callee") || slices.Contains(analysed, "Caller") {
		t.Errorf("analysed %q", analysed)
	}
}

func TestFaultyRecordCostsOnlyTime(t *testing.T) {
	strict = false
	defer func() { strict = true }()
	w := newWorld(t, chain)
	d := New(analyzers.Suite.Recorders)
	edit := func(body string) []Package {
		overlay := map[string][]byte{w.path("low/low.go"): w.edited("low/low.go", "F() { println() }", "F() {"+body+"}")}
		return answer(t, d, w.complete(Request{Patterns: []string{"./low"}, Overlay: overlay}))
	}
	edit("")
	if len(d.records.values) != 1 {
		t.Fatalf("there are %d records", len(d.records.values))
	}
	for _, record := range d.records.values {
		record.Files[0].Decls[0] = nil
	}
	if p := edit("for range 9 { defer F() }")[0]; p.Incomplete {
		t.Error(p.Errors)
	}
}

// A round sees no more than the edited function leads to.
func TestRoundSeesOnlyWhatItReaches(t *testing.T) {
	w := newWorld(t, layers+`-- app/types.go --
package app

type near struct{}

func (near) method() {}

type far struct{}

func (far) farMethod() {}
`)
	var seen []string
	probe := &analysis.Analyzer{
		Name: "probe", ResultType: reflect.TypeFor[*check.Record](),
		Run: func(pass *analysis.Pass) (any, error) {
			seen = nil
			for name, obj := range pass.TypesInfo.Defs {
				if is.Global(obj) || is.A[*types.Func](obj) {
					seen = append(seen, name.Name)
				}
			}
			for _, name := range pass.Pkg.Imports()[0].Scope().Names() {
				seen = append(seen, "low."+name)
			}
			return new(check.Record), nil
		},
	}
	lint := func() Package {
		return answer(t, New(append(slices.Clip(analyzers.Suite.Recorders), probe)), w.complete(Request{Patterns: []string{"./app"}}))[0]
	}
	lint()
	w.edit("app/app.go", "var x int", "x, _ := 1, near{}")
	lint()
	if slices.Sort(seen); !slices.Equal(seen, []string{"Caller", "low.Use", "method", "near"}) {
		t.Errorf("the round saw %q", seen)
	}
	w.edit("app/app.go", "near{}", "near{")
	if p := lint(); !p.Incomplete || len(p.Errors) == 0 || p.Errors[0].Span.File != w.path("app/app.go") {
		t.Errorf("got %v, want a syntax error", p.Errors)
	}
}

// Each edit makes a function depend on something that its round could leave out.
func TestRoundFindsWhatNoNameLeadsTo(t *testing.T) {
	const module = `
-- app/edited.go --
package app

import (
	"fmt"
	"regexp"
	"sync"
)

var (
	sink any
	_, _ = fmt.Sprint, regexp.Compile
)

func Edited(s string, levels []level) {
	for range levels {
		/*body*/
	}
}

func lock(*sync.Mutex) {}

type Big struct{ A [100]int }

//go:noinline
func (b Big) GoString() string { b.A[0]++; sink = &b; return "" }

//go:noinline
func called(n int) { sink = n; /*call*/ }
-- app/level.go --
package app

type level int
-- app/values.go --
package app

const low, high level = 0, 1

var editedRE int
-- app/imports.go --
package app

import (
	other "m/sync"
	editedRE2 "errors"
)

var _, _ = other.Mutex{}, editedRE2.New
-- app/caller.go --
package app

func Caller(n int) {
	for i := range n {
		called(i)
	}
}
-- app/support.go --
package app

import "testing"

func helps(n int) { for range n { /*help*/ } }

func support(*testing.T) {}
-- sync/sync.go --
package sync

type Mutex struct{}
`
	w := newWorld(t, module)
	w.age()
	req := w.complete(Request{Patterns: []string{"./app"}})
	if p := answer(t, New(analyzers.Suite.Recorders), req)[0]; p.Incomplete {
		t.Fatal(p.Errors)
	}
	for name, edit := range map[string]struct{ file, old, new string }{
		"constants of a type":       {"edited", "/*body*/", "sink = levels[0]"},
		"names that are taken":      {"edited", "/*body*/", "sink = regexp.MustCompile(`a+`).MatchString(s)"},
		"two packages of one name":  {"edited", "/*body*/", "s = sync.Mutex{}"},
		"a member in another case":  {"edited", "/*body*/", "fmt.println()"},
		"an interface of an import": {"edited", `b.A[0]++; sink = &b; return ""`, `return fmt.Sprint(b.A[0])`},
		"the line of a caller":      {"edited", "/*call*/", "_ = n"},
		"a signature in the file":   {"support", "/*help*/", "sink = n"},
	} {
		file := "app/" + edit.file + ".go"
		req.Overlay = map[string][]byte{w.path(file): w.edited(file, edit.old, edit.new)}
		if diff := difference(answer(t, New(analyzers.Suite.Recorders), req), answer(t, wholeDriver(), req)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestDirectiveOnTypeReachesItsUses(t *testing.T) {
	w := newWorld(t, `
-- app/types.go --
package app

//perflint:ignore layout it mirrors a file format
type Loose struct {
	a bool
	b int64
	c bool
}
-- app/use.go --
package app

func Many(n int) []Loose { return make([]Loose, n) }
`)
	reportsLayout := func() bool {
		app := answer(t, New(analyzers.Suite.Recorders), w.complete(Request{Patterns: []string{"./app"}}))[0]
		return slices.ContainsFunc(app.Findings, func(f finding.Finding) bool { return f.Rule.Matches("layout") })
	}
	if reportsLayout() {
		t.Fatal("the directive hides nothing")
	}
	w.edit("app/types.go", "//perflint:ignore layout", "// Loose is kept because")
	if !reportsLayout() {
		t.Error("the finding stays hidden without the directive")
	}
}

// bodiesSeen analyses package app as a new process, and returns the functions that had a body in the
// last round, with the findings.
func (w *world) bodiesSeen(req Request) (bodies []string, packages []Package) {
	probe := &analysis.Analyzer{
		Name: "probe", ResultType: reflect.TypeFor[*check.Record](),
		Run: func(pass *analysis.Pass) (any, error) {
			bodies = nil
			for _, file := range pass.Files {
				for _, decl := range file.Decls {
					if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
						bodies = append(bodies, fn.Name.Name)
					}
				}
			}
			return new(check.Record), nil
		},
	}
	req.Patterns = []string{"./app"}
	packages = answer(w.T, New(append(slices.Clip(analyzers.Suite.Recorders), probe)), w.complete(req))
	if diff := difference(packages, answer(w.T, wholeDriver(), w.complete(req))); diff != "" {
		w.Error(diff)
	}
	return bodies, packages
}

func TestFactsStandForCallees(t *testing.T) {
	w := newWorld(t, layers+`-- app/calls.go --
package app

var kept *int

func edited() {
	var x int
	inlined(&x)
}

func inlined(p *int) { called(p) }

//go:noinline
func called(p *int) { beyond(p) }

//go:noinline
func beyond(p *int) { kept = p }
`)
	w.bodiesSeen(Request{})
	w.edit("app/calls.go", "var x int", "x := 2")
	bodies, packages := w.bodiesSeen(Request{})
	escapes := slices.ContainsFunc(packages[0].Findings, func(f finding.Finding) bool { return f.Func.Name == "edited" })
	if !escapes || !slices.Equal(bodies, []string{"edited", "inlined"}) {
		t.Errorf("the round saw %q and found %v", bodies, packages[0].Findings)
	}
}

// No code selects Get, so the round first takes its result for opaque.
func TestTypeInferredFromAMethod(t *testing.T) {
	w := newWorld(t, layers+`-- low/source.go --
package low

type Large struct{ Data [64]int }

type Source struct{}

func (Source) Get() (l Large) { return l }
-- app/infer.go --
package app

import "m/low"

type large struct{ data [32]int }

type source struct{}

func (source) Get() (l large) { return l }

//go:noinline
func zero[T any](interface{ Get() T }) (t T) { return t }

var boxed any

func edited(n int) {
	for range n {
		boxed = n
	}
}

var _ low.Source
`)
	w.bodiesSeen(Request{})
	w.edit("app/infer.go", "boxed = n", "boxed = zero(source{})")
	w.bodiesSeen(Request{})
	w.edit("app/infer.go", "zero(source{})", "zero(low.Source{})")
	if _, packages := w.bodiesSeen(Request{}); !strings.Contains(fmt.Sprint(packages[0].Findings), "512 B") {
		t.Errorf("found %v", packages[0].Findings)
	}
}

// The range variable can stay in place only as long as no call in the loop writes to the slice.
func TestEditReachesOnlyThoseWhoFollowedCallsIntoIt(t *testing.T) {
	w := newWorld(t, layers+`-- app/calls.go --
package app

type big struct{ data [64]int }

var bigs []big

func asker() (sum int) {
	for _, b := range bigs {
		near()
		sum += b.data[0]
	}
	return sum
}

//go:noinline
func near() { between() }

//go:noinline
func between() { direct() }

//go:noinline
func direct() { far(1) }

//go:noinline
func far(n int) { n++ }
`)
	_, before := w.bodiesSeen(Request{})
	w.edit("app/calls.go", "n++", "n--")
	if bodies, _ := w.bodiesSeen(Request{}); slices.Contains(bodies, "asker") {
		t.Errorf("an edit that writes nothing else took %q", bodies)
	}
	w.edit("app/calls.go", "n--", "bigs[0].data[0] = n")
	if _, after := w.bodiesSeen(Request{}); reflect.DeepEqual(before[0].Findings, after[0].Findings) {
		t.Errorf("the findings are still %v", after[0].Findings)
	}
}
