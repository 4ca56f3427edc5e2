package lsp

import (
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
	"go.lsp.dev/jsonrpc2"

	"github.com/perflint/perflint/internal/testing/testenv"
)

const (
	first  = `fmt.Sprintf("%d", id)`
	second = `fmt.Sprintf("%s:%d", name, id)`

	keys = `
-- go.mod --
module example.com/keys

go 1.26
-- keys.go --
package keys

import "fmt"

// Label is a label.
func Label(id int) (string, string) {
	return "é世😀", ` + first + `
}

func Key(name string, id int) string {
	return ` + second + `
}
`

	// In callers, buf stays on the stack until keep leaks its argument.
	callers = `
-- go.work --
go 1.26

use (
	./app
	./lib
)
-- app/go.mod --
module example.com/app

go 1.26
-- app/app.go --
package app

import "example.com/lib"

func Sum(n int) (sum int) {
	for i := range n {
		var buf [512]byte
		buf[0] = byte(i)
		sum += /* 😀 */ lib.Keep(buf[:])
	}
	return sum
}
-- lib/go.mod --
module example.com/lib

go 1.26
-- lib/lib.go --
package lib

var kept []byte

func Keep(b []byte) int {
	// nothing yet
	return len(b)
}
`
)

// subtests runs tests that share one build of a command and one cache.
func subtests(t *testing.T, command string, tests map[string]func(t *testing.T, program string)) {
	program := testenv.Build(t, command)
	t.Setenv("PERFLINT_CACHE", t.TempDir())
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { test(t, program) })
	}
}

func TestStandalone(t *testing.T) {
	subtests(t, "perflint", map[string]func(*testing.T, string){
		"life cycle":           testLifeCycle,
		"diagnostics":          testDiagnostics,
		"negotiated encoding":  testEncoding,
		"broken file":          testBrokenFile,
		"fix":                  testFix,
		"fix all":              testFixAll,
		"fix on save":          testFixOnSave,
		"plain editor":         testPlainEditor,
		"ignore":               testIgnore,
		"stale actions":        testStaleActions,
		"settings":             testSettings,
		"baseline and profile": testBaselineAndProfile,
		"heat file":            testHeatFile,
		"open callee":          testOpenCallee,
		"closed callee":        testClosedCallee,
		"benchmarks":           testBenchmarks,
		"kinds of file":        testKindsOfFile,
		"line directive":       testLineDirective,
		"symbolic link":        testSymbolicLink,
		"Neovim":               testNeovimBesideGopls,
	})
}

func openKeys(t *testing.T, command ...string) *editor {
	e := start(t, project(t, keys), command...)
	e.open("keys.go")
	e.marks("keys.go", first, second)
	return e
}

func testLifeCycle(t *testing.T, perflint string) {
	e := launch(t, t.TempDir(), perflint, "lsp")
	e.wantError(e.request("shutdown", nil), jsonrpc2.ServerNotInitialized)
	e.initialize(modern, nil)
	e.send([]byte("{no JSON"))
	e.notify("textDocument/didOpen", fields{"textDocument": 1})
	e.heard("window/logMessage", "malformed textDocument/didOpen")
	e.wantError(e.request("textDocument/definition", nil), jsonrpc2.MethodNotFound)
	e.wantError(e.request("textDocument/codeAction", fields{"range": 1}), jsonrpc2.InvalidParams)
	call[any](e, "shutdown", nil)
	e.notify("exit", nil)
	if code := e.exitCode(); code != 0 {
		t.Errorf("exit status %d", code)
	}
}

func testDiagnostics(t *testing.T, perflint string) {
	e := openKeys(t, perflint, "lsp")
	d := e.marks("keys.go", first, second)[0]
	if d.Code != "format/sprintf" || d.Severity != severityInformation || !strings.Contains(d.Message, "strconv.Itoa(id)") {
		t.Errorf("got %+v", d)
	}
	const third = `fmt.Sprintf("%d", n)`
	e.replace("keys.go", "func Key", "func N(n int) string { return "+third+" }\n\nfunc Key")
	e.marks("keys.go", first, third, second)
	e.notify("textDocument/didClose", fields{"textDocument": e.document("keys.go")})
	e.await("clearing", func() bool { return len(e.published[e.uri("keys.go").path()].Diagnostics) == 0 })
}

func testEncoding(t *testing.T, perflint string) {
	e := launch(t, project(t, keys), perflint, "lsp")
	result := e.initialize(fields{"general": fields{"positionEncodings": []string{"ebcdic", "utf-8", "utf-16"}}}, nil)
	e.open("keys.go")
	p := e.shows("keys.go", "findings", func(p publication) bool { return len(p.Diagnostics) > 0 })
	if want := len(`	return "é世😀", `); p.Diagnostics[0].Range.Start.Character != want || !strings.Contains(string(result), `"utf-8"`) {
		t.Errorf("got %+v after %s, want column %d", p.Diagnostics[0].Range, result, want)
	}
}

func testBrokenFile(t *testing.T, perflint string) {
	e := openKeys(t, perflint, "lsp")
	e.replace("keys.go", "// Label", "func (\n\n// Label")
	e.heard("window/logMessage", "not refreshed")
	e.marks("keys.go", first, second)
	if actions := e.actions("keys.go", first); len(actions) > 0 {
		t.Errorf("got %+v for text that was not analysed", actions)
	}
	e.replace("keys.go", `"%d", id`, `"%d", `)
	e.marks("keys.go", second)
	e.change("keys.go", e.read("keys.go"), contentChange{Text: e.read("keys.go")})
	e.marks("keys.go", first, second)
}

// The second fix removes the last use of fmt.
func testFix(t *testing.T, perflint string) {
	e := start(t, project(t, keys), perflint, "lsp")
	e.openWith("keys.go", strings.ReplaceAll(e.read("keys.go"), "\n", "\r\n"))
	for _, part := range []string{first, second} {
		e.apply("keys.go", e.action("keys.go", part, ""))
		e.compiles("keys.go")
	}
	e.marks("keys.go")
	if text := e.buffers["keys.go"].text; strings.Contains(text, "fmt") || strings.Count(text, "\n") != strings.Count(text, "\r\n") {
		t.Errorf("got %q", text)
	}
}

func testFixAll(t *testing.T, perflint string) {
	e := openKeys(t, perflint, "lsp")
	if actions := e.actions("keys.go", first, "refactor"); len(actions) > 0 {
		t.Errorf("got %+v as refactorings", actions)
	}
	if actions := e.actions("keys.go", "package", "source.fixAll"); len(actions) != 1 || actions[0].Kind != fixAll {
		t.Errorf("got %+v as source actions", actions)
	}
	e.apply("keys.go", e.action("keys.go", first, fixAllTitle))
	testenv.Run(t, e.root, perflint, "-fix", ".")
	if got, want := e.buffers["keys.go"].text, e.read("keys.go"); got != want || strings.Contains(got, "fmt") {
		t.Errorf("got:\n%s\nperflint -fix makes:\n%s", got, want)
	}
}

func testFixOnSave(t *testing.T, perflint string) {
	e := start(t, project(t, keys), perflint, "lsp")
	e.open("keys.go")
	e.replace("keys.go", "is a label", "is new")
	actions := e.actions("keys.go", "package", fixAll)
	if len(actions) != 1 {
		t.Fatalf("got %+v", actions)
	}
	e.apply("keys.go", actions[0])
	e.compiles("keys.go")
	if text := e.read("keys.go"); strings.Contains(text, "Sprintf") || !strings.Contains(text, "is new") {
		t.Errorf("got:\n%s", text)
	}
}

func testPlainEditor(t *testing.T, perflint string) {
	e := launch(t, project(t, keys), perflint, "lsp")
	e.initialize(fields{}, nil)
	e.open("keys.go")
	a := e.action("keys.go", first, fixAllTitle)
	if a.Edit == nil || a.Edit.Changes == nil {
		t.Fatalf("got %+v for an editor that neither resolves actions nor knows versions", a)
	}
	e.apply("keys.go", a)
	e.marks("keys.go")
}

func testIgnore(t *testing.T, perflint string) {
	e := openKeys(t, perflint, "lsp")
	e.replace("keys.go", second, "[]string{`a\nb`, "+second+"}[1]")
	e.apply("keys.go", e.action("keys.go", second, "Ignore format/sprintf"))
	e.marks("keys.go", first)
	e.apply("keys.go", e.action("keys.go", first, "Ignore format/sprintf"))
	e.marks("keys.go")
	e.find("keys.go", "`a\nb`")
}

func testStaleActions(t *testing.T, perflint string) {
	e := openKeys(t, perflint, "lsp")
	actions := e.actions("keys.go", first)
	if len(actions) != 3 {
		t.Fatalf("got %+v, want a fix, fix all and ignore", actions)
	}
	e.replace("keys.go", "package", "\npackage")
	for _, a := range actions {
		e.wantError(e.request("codeAction/resolve", a), codeContentModified)
	}
}

func testSettings(t *testing.T, perflint string) {
	e := openKeys(t, perflint, "lsp")
	e.write("perflint.toml", "disable = [\"format\"]\n")
	e.marks("keys.go")
	e.write("perflint.toml", "disabel = [\"format\"]\n")
	e.heard("window/showMessage", "disabel")
	os.Remove(e.path("perflint.toml"))
	e.marks("keys.go", first, second)
}

func testBaselineAndProfile(t *testing.T, perflint string) {
	e := openKeys(t, perflint, "lsp")
	testenv.Run(t, e.root, perflint, "-write-baseline=accepted.txt", ".")
	e.write("perflint.toml", "baseline = \"accepted.txt\"\n")
	e.marks("keys.go")
	lines := slices.DeleteFunc(strings.SplitAfter(e.read("accepted.txt"), "\n"), func(l string) bool { return strings.Contains(l, "Key") })
	e.write("accepted.txt", strings.Join(lines, ""))
	e.marks("keys.go", second)

	for i, hot := range []struct{ name, part string }{{"Label", first}, {"Key", second}} {
		line := int64(e.find("keys.go", hot.part).Start.Line + 1)
		e.write("cpu.pprof", cpuProfile("example.com/keys."+hot.name, e.path("keys.go"), line))
		if i == 0 {
			e.write("perflint.toml", "[profile]\nfiles = [\"cpu.pprof\"]\n")
		}
		e.shows("keys.go", "a share of the profile for "+hot.name, func(p publication) bool {
			return slices.ContainsFunc(p.Diagnostics, func(d diagnostic) bool {
				return d.Range == e.find("keys.go", hot.part) && strings.Contains(d.Message, "100%")
			})
		})
	}
}

func testHeatFile(t *testing.T, perflint string) {
	e := openKeys(t, perflint, "lsp")
	for i, name := range []string{"Label", "Key"} {
		e.write("perflint.heat", "perflint heat v1\nexample.com/keys "+name+" 50% time Benchmark"+name+"\n")
		if i == 0 {
			e.write("perflint.toml", "[heat]\nfile = \"perflint.heat\"\n")
		}
		e.shows("keys.go", "the evidence for "+name, func(p publication) bool {
			return slices.ContainsFunc(p.Diagnostics, func(d diagnostic) bool { return strings.Contains(d.Message, "(hot in Benchmark"+name+")") })
		})
	}
}

// cpuProfile spends all its time in a call of fmt.Sprintf on one line.
func cpuProfile(function, file string, line int64) string {
	functions := []*profile.Function{{ID: 1, Name: "fmt.Sprintf", Filename: "fmt/print.go"}, {ID: 2, Name: function, Filename: file, StartLine: line - 1}}
	stack := []*profile.Location{
		{ID: 1, Line: []profile.Line{{Function: functions[0], Line: 1}}},
		{ID: 2, Line: []profile.Line{{Function: functions[1], Line: line}}},
	}
	var data strings.Builder
	(&profile.Profile{
		SampleType: []*profile.ValueType{{Type: "samples", Unit: "count"}, {Type: "cpu", Unit: "nanoseconds"}},
		Sample:     []*profile.Sample{{Location: stack, Value: []int64{1000, 1e10}}},
		Location:   stack, Function: functions,
	}).Write(&data)
	return data.String()
}

func testOpenCallee(t *testing.T, perflint string) {
	e := start(t, project(t, callers), perflint, "lsp")
	e.open("app/app.go")
	e.open("lib/lib.go")
	e.replace("lib/lib.go", "// nothing yet", "kept = b")
	d := e.marks("app/app.go", "buf")[0]
	onCall := func(step relatedInfo) bool {
		return step.Location.URI == e.uri("app/app.go") && strings.Contains("lib.Keep(buf[:])", covered(e.buffers["app/app.go"].text, step.Location.Range))
	}
	if d.Code != "escape/variable" || !slices.ContainsFunc(d.Related, onCall) {
		t.Errorf("got %+v, want the escape path", d)
	}
	e.notify("textDocument/didClose", fields{"textDocument": e.document("lib/lib.go")}) // unsaved
	e.marks("app/app.go")
}

func testClosedCallee(t *testing.T, perflint string) {
	e := launch(t, project(t, callers), perflint, "lsp")
	e.initialize(fields{"workspace": fields{"didChangeWatchedFiles": fields{"dynamicRegistration": true}}}, nil)
	e.heard("client/registerCapability", "didChangeWatchedFiles")
	harmless := e.read("lib/lib.go")
	e.write("lib/lib.go", strings.Replace(harmless, "// nothing yet", "kept = b", 1))
	e.open("app/app.go")
	e.marks("app/app.go", "buf")
	e.write("lib/lib.go", harmless)
	e.notify("workspace/didChangeWatchedFiles", fields{"changes": []fields{{"uri": e.uri("lib/lib.go"), "type": 2}}})
	e.marks("app/app.go")
}

// A benchmark makes a finding appear, and one that does not compile does not hold the others up.
func testBenchmarks(t *testing.T, perflint string) {
	const (
		long  = `fmt.Sprintf("<%s|%s|%s>", s, s, s)` // its remedy is too long for ordinary code
		box   = "\nfunc Box(s string) string { return " + long + " }\n"
		bench = "package keys\n\nimport \"testing\"\n\nfunc BenchmarkBox(b *testing.B) {\n\ts := b.Name()\n\tfor b.Loop() {\n\t\tBox(s)\n\t}\n}\n"
		third = `fmt.Sprintf("%d", n)`
	)
	e := start(t, project(t, keys+box+"-- keys_test.go --\n"+bench), perflint, "lsp")
	e.open("keys.go")
	e.marks("keys.go", first, second, long)

	e.write("keys_test.go", strings.Replace(e.read("keys_test.go"), "Box(s)", "Box(s, s)", 1))
	e.replace("keys.go", "func Key", "func N(n int) string { return "+third+" }\n\nfunc Key")
	e.heard("window/logMessage", "not refreshed")
	e.marks("keys.go", first, third, second)
	e.action("keys.go", third, "Ignore")

	e.write("keys_test.go", strings.Replace(e.read("keys_test.go"), "Box(s, s)", "Box(s)", 1))
	e.marks("keys.go", first, third, second, long)
}

func testKindsOfFile(t *testing.T, perflint string) {
	const body = "\n\nimport \"fmt\"\n\nfunc NAME(id int) string { return " + first + " }\n"
	e := launch(t, project(t, keys+"-- nested/go.mod --\nmodule nested\n\ngo 1.26\n"), perflint, "-hot=all", "-format", "lsp")
	e.initialize(modern, fields{"buildFlags": []string{"-tags=special"}})
	files := map[string]string{ // none is on disk
		"a.go":        "package keys",
		"b.go":        "//go:build special\n\npackage keys",
		"c_test.go":   "package keys",
		"d_test.go":   "package keys_test",
		"nested/e.go": "package nested",
	}
	for name, header := range files {
		e.openWith(name, header+strings.Replace(body, "NAME", strings.ToUpper(filepath.Base(name)[:1]), 1))
	}
	e.openWith("f.go", "//go:build ignore\n\npackage main"+body)
	e.notify("textDocument/didOpen", fields{"textDocument": fields{"uri": "untitled:x.go", "text": body}})
	for name := range files {
		e.marks(name, first)
	}
}

func testLineDirective(t *testing.T, perflint string) {
	e := start(t, project(t, strings.Replace(keys, "func Key", "//line parser.y:3\nfunc Key", 1)), perflint, "lsp")
	e.open("keys.go")
	e.marks("keys.go", first, second)
	e.apply("keys.go", e.action("keys.go", second, fixAllTitle))
	e.marks("keys.go")
}

func testSymbolicLink(t *testing.T, perflint string) {
	for _, folder := range []string{".", "inner"} { // a link to the module, and one into it
		root := project(t, strings.Replace(keys, "keys.go", path.Join(folder, "keys.go"), 1))
		link := filepath.Join(t.TempDir(), "link")
		if err := os.Symlink(filepath.Join(root, folder), link); err != nil {
			t.Skip(err)
		}
		e := start(t, link, perflint, "lsp")
		e.openWith("keys.go", "// Unsaved.\n"+e.read("keys.go"))
		e.marks("keys.go", first, second)
		e.apply("keys.go", e.action("keys.go", first, fixAllTitle))
		e.marks("keys.go")
	}
}

func has(data json.RawMessage, text string) bool { return strings.Contains(string(data), text) }
