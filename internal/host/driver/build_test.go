package driver

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/testing/testenv"
)

func TestTestVariants(t *testing.T) {
	w := newWorld(t, chain+`
-- low/own.go --
package low

func own() { F() }
-- low/inner_test.go --
package low

func (T) Hook() { own() }
-- low/outer_test.go --
package low_test

import ("m/low"; "m/mid")

func _() { var t low.T = mid.New(); t.Hook() }
-- only/only_test.go --
package only

var sized int8
`)
	w.want(Request{Tests: true}, "low/inner_test.go:3 own=1; low/own.go:3 F=1; low/outer_test.go:5 Hook=1; only/only_test.go:3 1B; "+chainFindings)
	w.wantAnalysed("m/low", "m/low", "m/low_test", "m/mid", "m/only", "m/top") // mid serves low's tests as it is
	w.want(Request{}, "low/own.go:3 F=1; "+chainFindings)
	w.want(Request{Tests: true, Patterns: []string{"low/outer_test.go"}}, "low/outer_test.go:5 Hook=1")

	w.edit("low/inner_test.go", "own()", "own(); println()")
	w.restart()
	w.want(Request{Tests: true, Patterns: []string{"./low"}}, "low/inner_test.go:3 own=1; low/own.go:3 F=1; low/outer_test.go:5 Hook=2")
	w.wantAnalysed("m/low", "m/low_test", "m/mid") // the plain mid is not listed
}

func TestImportersIgnoreNamesThatTestsHide(t *testing.T) {
	const embeds = "type T struct{ other; inner }\n\ntype inner struct{ deep }\n\ntype deep struct{ a int64 }\n\ntype other struct{}\n\nfunc (deep) m() { println() }\n\nfunc (t T) M() { t.m() }\n"
	for name, c := range map[string]struct{ code, test string }{
		"predeclared": {"type T struct{ a int64 }\n\nfunc (T) M() { println() }\n", "func println() {}"},
		"promoted":    {embeds, "func (T) m() {}"},
		"deeper":      {embeds, "func (other) m() {}"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, chain)
			w.write("low/low.go", "package low\n\n"+c.code)
			w.write("low/low_test.go", "package low\n\n"+c.test+"\n")
			if got := w.lint(Request{Tests: true}); !strings.Contains(got, "top/top.go:5 M=1") {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestPackageWithTestsIsAnalysedOnce(t *testing.T) {
	w := newWorld(t, chain+"-- low/low_test.go --\npackage low\n\nfunc (T) Hook() {}\n\nfunc Helper() {}\n")
	w.want(Request{Tests: true}, chainFindings)
	w.wantAnalysed("m/low", "m/mid", "m/top")
	w.lint(Request{Patterns: []string{"./top"}})
	w.wantAnalysed()

	w.write("mid/more.go", "package mid\n\nimport \"m/low\"\n\nvar _, _ = low.Helper, low.T.Hook\n")
	if got := w.lint(Request{Tests: true}); !strings.Contains(got, "undefined: low.Helper") || !strings.Contains(got, "Hook undefined") {
		t.Errorf("importers see the tests: %s", got)
	}

	w.write("mid/more.go", "package mid\n")
	w.edit("low/low.go", "func F", "var V int\n\nfunc F")
	w.edit("low/low_test.go", "func Helper", "var _ = missing\n\nfunc Helper")
	if got := w.lint(Request{Tests: true}); !strings.Contains(got, chainFindings) {
		t.Errorf("an error in a test stops the importers: %s", got)
	}

	w = newWorld(t, `
-- a/a.go --
package a
-- a/a_test.go --
package a

import _ "m/b"
-- b/b.go --
package b
-- b/b_test.go --
package b

import _ "m/a"
`)
	w.want(Request{Tests: true}, "")
}

func TestBuildConfiguration(t *testing.T) {
	w := newWorld(t, `
-- p.go --
package p

func _() { var sized uintptr; _ = sized }
-- p_windows.go --
package p

func _() { var sized int8; _ = sized }
-- tagged.go --
//go:build extra

package p

var sized int16
-- _other.go --
package p

var sized [3]byte
-- overlay.json --
{"Replace": {"p.go": "_other.go"}}
`)
	w.age()
	for want, req := range map[string]Request{
		"p.go:3 8B":                    {},
		"p.go:3 4B":                    {Env: []string{"GOARCH=386"}},
		"p.go:3 8B; p_windows.go:3 1B": {Env: []string{"GOOS=windows"}},
		"p.go:3 8B; tagged.go:5 2B":    {Tags: "extra"},
		"p.go:3 4B; tagged.go:5 2B":    {Env: []string{"GOFLAGS=-tags=extra", "GOARCH=arm"}},
		"p.go:3 3B":                    {Env: []string{"GOFLAGS=-overlay=overlay.json"}},
	} {
		req.Env = append([]string{"GOOS=linux", "GOARCH=amd64"}, req.Env...)
		w.want(req, want)
	}
}

func TestLanguageVersion(t *testing.T) {
	w := newWorld(t, "-- p.go --\npackage p\n\nfunc _() { for range 3 {} }\n")
	w.want(Request{}, "")
	w.write("go.mod", "module m\n\ngo 1.21\n")
	if got := w.lint(Request{}); !strings.Contains(got, "requires go1.22") {
		t.Errorf("got %q", got)
	}
}

const twoModules = `
-- use.go --
package use

import "example.com/dep"

func _() { dep.D() }
-- dep/go.mod --
module example.com/dep

go 1.26
-- dep/dep.go --
package dep

func D() { println() }

var sized int8
`

func TestWorkspace(t *testing.T) {
	w := newWorld(t, twoModules+"-- go.work --\ngo 1.26\nuse .\nuse ./dep\n-- out/go.mod --\nmodule out\n-- out/out.go --\npackage out\nvar sized int16\n")
	w.age()
	w.want(Request{Patterns: []string{".", "./dep"}}, "dep/dep.go:5 1B; use.go:5 D=1")
	w.edit("dep/dep.go", "println()", "println(); println()")
	w.want(Request{Patterns: []string{"use.go", "out/out.go"}}, "use.go:5 D=2; out/out.go:2 2B")
}

func TestVendor(t *testing.T) {
	w := newWorld(t, twoModules)
	w.write("go.mod", "module m\n\ngo 1.26\n\nrequire example.com/dep v0.0.0\n\nreplace example.com/dep => ./dep\n")
	testenv.Run(t, w.dir, "go", "mod", "vendor")
	w.age()
	w.want(Request{}, "use.go:5 D=1")
	w.edit("vendor/example.com/dep/dep.go", "println()", "println(); println()")
	w.want(Request{}, "use.go:5 D=2")
	w.want(Request{Env: []string{"GOFLAGS=-mod=mod"}}, "use.go:5 D=1")
	w.want(Request{Patterns: []string{"vendor/example.com/dep/dep.go"}}, "")
}

func TestFileArguments(t *testing.T) {
	w := newWorld(t, chain+`
-- top/use.go --
package top

func _() { Top() }
-- top/off.go --
//go:build never

package top
-- gen/gen.go --
//go:build ignore

package main
-- top/testdata/bad.go --
not Go
-- top/testdata/m/go.mod --
module fixture
-- top/testdata/m/bad.go --
not Go
-- nested/go.mod --
module nested
-- nested/n.go --
package nested

var sized int8
-- nats.go/n.go --
package nats

var sized int16
`)
	files := func(names ...string) Request { return Request{Patterns: names} }
	w.want(files("top/use.go"), "top/use.go:3 Top=1")
	w.want(files("nested/n.go", w.path("top/top.go"), "low/low.go", "top/top.go"), chainFindings+"; nested/n.go:3 1B")
	w.want(files("top/off.go", "gen/gen.go", "top/testdata/bad.go", "top/testdata/m/bad.go"), "")
	w.want(files("top/use.go", "./top"), chainFindings+"; top/use.go:3 Top=1")
	w.want(files("./nats.go"), "nats.go/n.go:3 2B")
	w.want(files("top/gone.go"), "failed: top/gone.go: no such file")

	w.must(os.Remove(w.path("go.mod")))
	w.want(files("nats.go/n.go"), "nats.go/n.go:3 2B")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	w := newWorld(t, chain)
	w.write("top/top.go", "\uFEFF"+strings.ReplaceAll(string(w.edited("top/top.go", "", "")), "\n", "\r\n"))
	w.write("low/y.go", "package low\n\n//line gram.y:40\nfunc y() { F() }\n")
	w.want(Request{}, "low/gram.y:40 F=1; "+chainFindings)
	w.want(Request{Patterns: []string{"low/y.go"}}, "low/gram.y:40 F=1")
	w.want(Request{Patterns: []string{"low/low.go"}}, "")

	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(w.dir, link); err != nil {
		t.Skip(err)
	}
	inner := filepath.Join(t.TempDir(), "inner")
	w.must(os.Symlink(w.path("top"), inner))
	for _, pattern := range []string{".", "top.go"} {
		if got := w.lint(Request{Dir: inner, Patterns: []string{pattern}}); !strings.HasSuffix(got, "top/top.go:7 8B") {
			t.Errorf("%s through a link into the module: got %q", pattern, got)
		}
	}
	w.dir = link
	w.want(Request{}, "low/gram.y:40 F=1; "+chainFindings)
	w.want(Request{Overlay: map[string][]byte{w.path("low/y.go"): []byte("package low")}}, chainFindings)
}

func needCgo(t *testing.T) {
	env := strings.Fields(testenv.Run(t, ".", "go", "env", "CGO_ENABLED", "CC"))
	if _, err := exec.LookPath(env[1]); err != nil || env[0] != "1" {
		t.Skip("needs cgo")
	}
}

func TestCgo(t *testing.T) {
	needCgo(t)
	w := newWorld(t, `
-- c/c.h --
typedef struct { char b[24]; } block;
static inline void touch(void) {}
-- c/c.go --
package c

// #include "c.h"
import "C"

type Block C.block

func Touch() { C.touch(); println() }

var sized Block
-- use.go --
package use

import "m/c"

func _() { c.Touch() }

var sized c.Block
`)
	w.age()
	w.want(Request{}, "use.go:5 Touch=1; use.go:7 24B; c/c.go:10 24B")
	w.edit("c/c.h", "24", "48")
	w.want(Request{}, "use.go:5 Touch=1; use.go:7 48B; c/c.go:10 48B")
	overlay := map[string][]byte{w.path("c/c.go"): w.edited("c/c.go", "var", "\nvar")}
	w.want(Request{Patterns: []string{"c/c.go"}, Overlay: overlay}, "c/c.go:11 48B")
	if !slices.Equal(w.analysed, []string{"m/c"}) {
		t.Errorf("analysed %q", w.analysed)
	}
	w.edit("c/c.go", "C.touch", "C.missing")
	if got := w.lint(Request{}); strings.Count(got, "error: ") != 1 || !strings.Contains(got, "C.missing") {
		t.Errorf("got %q", got)
	}
}
