package gains

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/profile"
	"github.com/perflint/perflint/internal/support/modtree"
	"github.com/perflint/perflint/internal/testing/checktest"
)

var update = flag.Bool("update", false, "time the cases, and write the golden files and the tables of gains")

const (
	leastSpeedup = 1.3 // of a case that saves no allocation
	timedRounds  = 15
)

type result struct {
	Rule, File, Case string
	Same             bool
	Before, After    struct{ Nanos, Allocs float64 }
}

func (r result) speedup() float64  { return r.Before.Nanos / r.After.Nanos }
func (r result) savesAllocs() bool { return r.After.Allocs < r.Before.Allocs }

func TestGains(t *testing.T) {
	for _, check := range measured(t) {
		t.Run(check.Name, func(t *testing.T) {
			action := analyze(t, check)
			compareGoldens(t, action)
			heap := filepath.Join(t.TempDir(), "heap.pprof")
			results := run(t, action, heap)
			compareProfile(t, action, results, heap)
			for _, r := range results {
				switch {
				case !r.Same:
					t.Errorf("%s returns something else after the change", r.Case)
				case r.After.Allocs > r.Before.Allocs:
					t.Errorf("%s goes from %v allocations to %v", r.Case, r.Before.Allocs, r.After.Allocs)
				case *update && !r.savesAllocs() && r.speedup() < leastSpeedup:
					t.Errorf("%s saves no allocation and is only %.2f times as fast", r.Case, r.speedup())
				}
			}
			if !*update {
				compareTable(t, check, results)
			} else if !t.Failed() {
				writeTable(t, check, results)
			}
		})
	}
}

func folder(t testing.TB, check *analysis.Analyzer) string {
	return filepath.Join(checktest.Testdata(t), "src", "gains", check.Name)
}

// measured returns the checks that have cases.
func measured(t testing.TB) []*analysis.Analyzer {
	return slices.DeleteFunc(slices.Clone(analyzers.All), func(check *analysis.Analyzer) bool {
		_, err := os.Stat(folder(t, check))
		return err != nil
	})
}

func analyze(t testing.TB, check *analysis.Analyzer) *checker.Action {
	return checktest.Analyze(t, []*analysis.Analyzer{check}, checktest.Testdata(t), "gains/"+check.Name)[0]
}

// compareGoldens checks that each "after" is what the fixes write.
func compareGoldens(t *testing.T, action *checker.Action) {
	for name, fixed := range checktest.Fixed(t, action) {
		if *update {
			write(t, name+".golden", fixed)
		} else if golden, _ := os.ReadFile(name + ".golden"); !bytes.Equal(golden, fixed) {
			t.Errorf("%s.golden is not what the fixes write; run with -update\n%s", name, fixed)
		}
	}
}

// run builds both sides of a check's cases into one program and returns what it measures. It leaves
// a heap profile of the cases as they were.
func run(t testing.TB, action *checker.Action, heap string) (results []result) {
	dir := t.TempDir()
	var cases strings.Builder
	for _, file := range action.Package.Syntax {
		name := action.Package.Fset.File(file.Pos()).Name()
		before := read(t, name)
		after, err := os.ReadFile(name + ".golden")
		if err != nil {
			after = before
		} else {
			rule, _, _ := strings.Cut(strings.TrimSuffix(filepath.Base(name), ".go"), "_")
			listCases(t, &cases, action, file, rule)
		}
		write(t, filepath.Join(dir, action.Analyzer.Name, filepath.Base(name)), before)
		write(t, filepath.Join(dir, "after", filepath.Base(name)), after)
	}
	library := filepath.Join(checktest.Testdata(t), "src", "example.com", "names")
	write(t, filepath.Join(dir, "go.mod"), fmt.Appendf(nil, "module gains\ngo 1.26\nrequire example.com/names v0.0.0\nreplace example.com/names => %q\n", library))
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, "cases.go"), []byte(`package main
		import (before "gains/`+action.Analyzer.Name+`"; after "gains/after")
		func cases() []result { return []result{`+cases.String()+`} }`))

	rounds := 0
	if *update {
		rounds = timedRounds
	}
	var stderr bytes.Buffer
	cmd := exec.Command("go", "run", "-trimpath", ".", "-rounds", strconv.Itoa(rounds), "-heap", heap)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v\n%s", err, &stderr)
	}
	if err := json.Unmarshal(out, &results); err != nil {
		t.Fatal(err)
	}
	return results
}

// listCases writes a call of the runner's measure for each case in the file of a rule.
func listCases(t testing.TB, cases *strings.Builder, action *checker.Action, file *ast.File, rule string) {
	name := filepath.Base(action.Package.Fset.File(file.Pos()).Name())
	if !slices.ContainsFunc(action.Diagnostics, func(d analysis.Diagnostic) bool {
		return d.Category == rule && file.Pos() <= d.Pos && d.Pos < file.End()
	}) {
		t.Errorf("%s/%s reports nothing in %s", action.Analyzer.Name, rule, name)
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Name.IsExported() {
			fmt.Fprintf(cases, "measure(%q, %q, %[3]q, before.%[3]s, after.%[3]s),\n", rule, name, fn.Name.Name)
		}
	}
}

func read(t testing.TB, name string) []byte {
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func write(t testing.TB, name string, text []byte) {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, text, 0o666); err != nil {
		t.Fatal(err)
	}
}

// compareProfile checks that a profile would show each rule that saves allocations. Otherwise -bench
// would neither report nor fix it.
func compareProfile(t *testing.T, action *checker.Action, results []result, heap string) {
	set, err := profile.Load([]modtree.Module{{Path: "gains", Dir: filepath.Dir(folder(t, action.Analyzer))}}, heap)
	if err != nil {
		t.Fatal(err)
	}
	measured := map[string]bool{}
	for _, f := range action.Result.([]finding.Finding) {
		if set.Measure(&f).Hot {
			measured[f.Rule.Name()+" "+filepath.Base(f.Span.File)] = true
		}
	}
	for _, r := range results {
		if r.savesAllocs() && !measured[r.Rule+" "+r.File] {
			t.Errorf("a heap profile of %s charges nothing to %s in %s", r.Case, r.Rule, r.File)
		}
	}
}

// noRemedy lists the checks and rules that have no gain to measure.
var noRemedy = []string{"alloc", "directive", "noalloc", "escape/call", "escape/limit"}

func TestEveryRuleHasACase(t *testing.T) {
	for _, check := range analyzers.All {
		rows := rowPattern.FindAllStringSubmatch(check.Doc, -1)
		for _, rule := range finding.Rules() {
			needsCase := rule.Check() == check.Name && !slices.ContainsFunc(noRemedy, rule.Matches)
			if needsCase && !slices.ContainsFunc(rows, func(row []string) bool { return row[1] == rule.Name() }) {
				t.Errorf("%s has no case", rule)
			}
		}
	}
}
