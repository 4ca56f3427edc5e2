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
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/testing/checktest"
)

var update = flag.Bool("update", false, "write what the fixes produce to the golden files")

// A rule that saves no allocation must be at least this much faster.
const leastGain = 1.3

type result struct {
	Rule, Case    string
	Same          bool
	Before, After struct{ Nanos, Allocs float64 }
}

func (r result) row() string {
	return fmt.Sprintf("| %s | %s | %.1fx | %.0f to %.0f |", r.Rule, r.Case, r.Before.Nanos/r.After.Nanos, r.Before.Allocs, r.After.Allocs)
}

func TestGains(t *testing.T) {
	for _, check := range measured(t) {
		t.Run(check.Name, func(t *testing.T) {
			action := analyze(t, check)
			compareGoldens(t, action)
			for _, r := range run(t, action, 0) {
				if !r.Same {
					t.Errorf("%s returns something else after the change", r.Case)
				}
				compareClaim(t, check, r)
			}
		})
	}
}

func BenchmarkGains(b *testing.B) {
	for _, check := range measured(b) {
		b.Run(check.Name, func(b *testing.B) {
			action := analyze(b, check)
			var results []result
			for b.Loop() {
				results = run(b, action, 15)
			}
			table := "\n| Rule | Case | Speed | Allocations |\n|---|---|---|---|\n"
			for _, r := range results {
				table += r.row() + "\n"
			}
			b.Log(table)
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

// compareClaim checks the row of a case on the check's page.
func compareClaim(t *testing.T, check *analysis.Analyzer, r result) {
	row := regexp.MustCompile(`\| ` + r.Rule + ` \| ` + r.Case + ` \| ([\d.]+)x \| (\d+) to (\d+) \|`).FindStringSubmatch(check.Doc)
	if row == nil {
		t.Errorf("the page of %s has no row for %s; the benchmark prints it", check.Name, r.Case)
		return
	}
	gain, _ := strconv.ParseFloat(row[1], 64)
	before, _ := strconv.Atoi(row[2])
	after, _ := strconv.Atoi(row[3])
	switch {
	case after >= before && gain < leastGain:
		t.Errorf("%s gains too little to be a rule: %s", r.Case, row[0])
	case after < before && r.After.Allocs >= r.Before.Allocs, r.After.Allocs > r.Before.Allocs:
		t.Errorf("%s goes from %v allocations to %v, but the page says %s", r.Case, r.Before.Allocs, r.After.Allocs, row[0])
	}
}

// run builds both sides of a check's cases into one program and returns what it measures.
func run(t testing.TB, action *checker.Action, rounds int) (results []result) {
	dir := t.TempDir()
	var cases strings.Builder
	for _, file := range action.Package.Syntax {
		name := action.Package.Fset.File(file.Pos()).Name()
		before := read(t, name)
		after, err := os.ReadFile(name + ".golden")
		if err != nil {
			after = before
		} else {
			listCases(t, &cases, action, file, strings.TrimSuffix(filepath.Base(name), ".go"))
		}
		write(t, filepath.Join(dir, "before", filepath.Base(name)), before)
		write(t, filepath.Join(dir, "after", filepath.Base(name)), after)
	}
	write(t, filepath.Join(dir, "go.mod"), []byte("module gains\n\ngo 1.26\n"))
	write(t, filepath.Join(dir, "runner.go"), read(t, filepath.Join("testdata", "runner.go")))
	write(t, filepath.Join(dir, "cases.go"), []byte(`package main
		import (before "gains/before"; after "gains/after")
		func cases() []result { return []result{`+cases.String()+`} }`))

	var stderr bytes.Buffer
	cmd := exec.Command("go", "run", ".", "-rounds", strconv.Itoa(rounds))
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
	if !slices.ContainsFunc(action.Diagnostics, func(d analysis.Diagnostic) bool {
		return d.Category == rule && file.Pos() <= d.Pos && d.Pos < file.End()
	}) {
		t.Errorf("%s/%s reports nothing in %[2]s.go", action.Analyzer.Name, rule)
	}
	for _, decl := range file.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && fn.Recv == nil && fn.Name.IsExported() {
			fmt.Fprintf(cases, "measure(%q, %[2]q, before.%[2]s, after.%[2]s),\n", rule, fn.Name.Name)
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
