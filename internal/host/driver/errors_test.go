package driver

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
)

func TestFaultsGiveOneMessage(t *testing.T) {
	const good = "-- a/a.go --\npackage a\nvar sized int8\n-- low/low_test.go --\npackage low\n"
	low := func(text string) string { return "-- low/bad.go --\npackage low\n" + text + "\n" }
	for name, test := range map[string]struct{ change, want string }{
		"syntax":             {low("func g() { x := ) }"), `error: low/bad.go:2:17: expected operand, found '\)'`},
		"syntax of imports":  {low(`import "a`), `error: low/bad.go:2:8: string literal not terminated`},
		"empty file":         {"-- low/bad.go --\n\n", `error: low/bad.go:1:\d: expected 'package', found 'EOF'`},
		"declaration":        {low("var V missing"), `error: low/bad.go:2:7: undefined: missing`},
		"duplicate":          {low("func F() {}"), `error: low/low.go:7:6: F redeclared in this block\n\tlow/bad.go:2:6: other declaration of F`},
		"body":               {low("func G() { missing() }"), `error: low/bad.go:2:12: undefined: missing; ` + chainFindings},
		"unused import":      {low(`import "m/a"`), `error: low/bad.go:2:8: "m/a" imported and not used; ` + chainFindings},
		"cycle":              {low(`import _ "m/top"`), `error: import cycle not allowed: m/low imports m/top imports m/mid imports m/low`},
		"missing dependency": {low(`import _ "example.com/x"`), `error: low/bad.go:2:8: no required module provides package example.com/x; to add it:\s+go get example.com/x`},
		"two names":          {"-- low/bad.go --\npackage other\n", `error: (mid/mid.go:3:8: )?found packages other \(bad.go\) and low \(low.go\) in low`},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, chain+good+test.change)
			want := regexp.MustCompile("^a/a.go:2 1B; " + test.want + "$")
			for _, req := range []Request{{}, {Tests: true}, {Patterns: []string{"./a", "./top"}}} {
				got := w.lint(req)
				if req.Patterns != nil && strings.Contains(got, chainFindings+"; ") { // top now carries the error
					got = strings.Replace(got, chainFindings+"; ", "", 1) + "; " + chainFindings
				}
				if !want.MatchString(got) {
					t.Errorf("%v\n got: %s\nwant: %s", req, got, want)
				}
			}
		})
	}
}

func TestCycleInTest(t *testing.T) {
	w := newWorld(t, chain+"-- low/low_test.go --\npackage low\nimport _ \"m/mid\"\n")
	got := w.lint(Request{Tests: true})
	if strings.Count(got, "error: ") != 1 || !strings.Contains(got, "import cycle") || !strings.HasSuffix(got, chainFindings) {
		t.Errorf("got %q", got)
	}
}

func TestRequestsThatCannotBeServed(t *testing.T) {
	w := newWorld(t, chain+"-- docs/a.md --\ntext\n")
	w.want(Request{Patterns: []string{"./top", "./docs/..."}}, `failed: pattern "./docs/..." matched no packages`)
	w.want(Request{Patterns: []string{"./gone"}}, "error: stat gone: directory not found")
	w.want(Request{Patterns: []string{"./docs"}}, "error: no Go files in docs")
	w.extract("-- go.mod --\n")
	if got := w.lint(Request{}); !strings.HasPrefix(got, "failed: no go.mod in ") {
		t.Errorf("got %q", got)
	}
	t.Setenv("PATH", "")
	w.want(Request{}, "failed: the go command is not on PATH; it is needed to find packages")
}

func TestBinaryOlderThanToolchain(t *testing.T) {
	for _, test := range []struct {
		binary, toolchain string
		ok                bool
	}{
		{"go1.26.1", "go1.26.8", true},
		{"go1.27.3", "go1.26.8", true},
		{"go1.26.8", "go1.27rc1", false},
		{"go1.26.8-X:jsonv2", "go1.27.3 X:jsonv2", false},
		{"go1.26.8", "go1.28-devel_abc Tue Jan 5", false},
	} {
		if err := Supports(test.binary, test.toolchain); (err == nil) != test.ok || err != nil && !strings.Contains(err.Error(), "go install") {
			t.Errorf("%v: got %v", test, err)
		}
	}
}

func TestPanicInAnalyzer(t *testing.T) {
	w := newWorld(t, chain)
	w.during = func(pass *analysis.Pass) {
		if pass.Pkg.Path() == "m/low" {
			panic("oops")
		}
	}
	got := w.lint(Request{})
	if !strings.HasPrefix(got, "error: weights: analysing m/low: internal error: oops") || !strings.HasSuffix(got, "; top/top.go:7 8B") {
		t.Errorf("got %q", got)
	}
	w.during = nil
	w.want(Request{}, chainFindings)
}

func TestIncompleteAndProgress(t *testing.T) {
	w := newWorld(t, chain+"-- mid/bad.go --\npackage mid\nfunc _() { missing() }\n")
	var steps, incomplete []string
	progress := func(done, total int) { steps = append(steps, fmt.Sprint(done, "/", total)) }
	packages, err := w.driver.Run(t.Context(), w.complete(Request{Progress: progress}))
	w.must(err)
	for _, p := range packages {
		if p.Incomplete {
			incomplete = append(incomplete, p.Name)
		}
	}
	if !slices.Equal(incomplete, []string{"mid", "top"}) || !slices.Equal(steps, []string{"1/3", "2/3", "3/3"}) {
		t.Errorf("incomplete: %q, progress: %q", incomplete, steps)
	}
}
