package lsp

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/testing/testenv"
)

func TestWithGopls(t *testing.T) {
	testenv.Host(t, "gopls")
	subtests(t, "perflint-gopls", map[string]func(*testing.T, string){
		"both sources":      testBothSources,
		"compile error":     testCompileError,
		"pull diagnostics":  testPull,
		"configured tags":   testConfiguredTags,
		"other subcommands": testSubcommands,
		"Neovim":            testNeovim,
	})
}

// vetted adds a mistake that gopls reports in code that compiles.
const vetted = keys + "\nfunc Same(x int) int {\n\tx = x\n\treturn x\n}\n"

func (e *editor) showsBoth(name, theirSource, part string) {
	e.t.Helper()
	e.shows(name, "both sources", func(p publication) bool {
		theirs := p.from(theirSource)
		return len(p.from(source)) > 0 && len(theirs) > 0 && theirs[0].Range.Start.Line == e.find(name, part).Start.Line
	})
}

func (e *editor) hover(name, part string) json.RawMessage {
	e.t.Helper()
	return call[json.RawMessage](e, "textDocument/hover", fields{"textDocument": e.document(name), "position": e.find(name, part).Start})
}

func testBothSources(t *testing.T, proxy string) {
	e := launch(t, project(t, vetted), proxy, "-mode=stdio")
	if result := e.initialize(modern, nil); !has(result, string(fixAll)) || !has(result, "source.organizeImports") {
		t.Errorf("got %s, want the code actions of both", result)
	}
	e.open("keys.go")
	e.showsBoth("keys.go", "assign", "x = x")
	if hover := e.hover("keys.go", "Label(id"); !has(hover, "Label is a label") {
		t.Errorf("hover: %s", hover)
	}
	at := fields{"textDocument": e.document("keys.go"), "position": e.find("keys.go", "fmt.Spr").End}
	if completion := call[json.RawMessage](e, "textDocument/completion", at); !has(completion, "Sprintln") {
		t.Errorf("completion: %s", completion)
	}
	if !slices.ContainsFunc(e.actions("keys.go", first), func(a codeAction) bool { return a.Data.Perflint == nil }) {
		t.Error("no code action of gopls beside ours")
	}

	e.apply("keys.go", e.action("keys.go", first, ""))
	e.marks("keys.go", second)
	e.compiles("keys.go")
	e.apply("keys.go", e.action("keys.go", second, fixAllTitle))
	e.compiles("keys.go")
	e.shows("keys.go", "gopls's alone", func(p publication) bool { return len(p.from(source)) == 0 && len(p.from("assign")) == 1 })

	call[any](e, "shutdown", nil)
	e.notify("exit", nil)
	if code := e.exitCode(); code != 0 {
		t.Errorf("exit status %d", code)
	}
}

func testCompileError(t *testing.T, proxy string) {
	e := openKeys(t, proxy)
	e.replace("keys.go", "// Label", "var _ = missing\n\n// Label")
	e.showsBoth("keys.go", "compiler", "missing")
	e.marks("keys.go", first, second)
}

func testPull(t *testing.T, proxy string) {
	e := launch(t, project(t, vetted), proxy)
	e.initialize(fields{"workspace": fields{"diagnostics": fields{"refreshSupport": true}}}, fields{"pullDiagnostics": true})
	e.open("keys.go")
	e.heard("workspace/diagnostic/refresh", "")
	report := call[struct{ Items []diagnostic }](e, "textDocument/diagnostic", fields{"textDocument": e.document("keys.go")})
	if p := (publication{Diagnostics: report.Items}); len(p.from(source)) != 2 || len(p.from("assign")) != 1 {
		t.Errorf("got %+v", report)
	}
}

func testConfiguredTags(t *testing.T, proxy string) {
	e := launch(t, project(t, strings.Replace(keys, "package keys", "//go:build special\n\npackage keys", 1)), proxy)
	e.mu.Lock()
	e.options = fields{"build.buildFlags": []string{"-tags", "special"}}
	e.mu.Unlock()
	e.initialize(modern, nil)
	e.open("keys.go")
	e.marks("keys.go", first, second)
}

func testSubcommands(t *testing.T, proxy string) {
	for _, args := range [][]string{{"version", "-json"}, {"no-such-command"}} {
		ours, theirs := exec.Command(proxy, args...), exec.Command("gopls", args...)
		got, _ := ours.Output()
		want, _ := theirs.Output()
		if string(got) != string(want) || ours.ProcessState.ExitCode() != theirs.ProcessState.ExitCode() {
			t.Errorf("%s: %v with %q; gopls has %v with %q", args, ours.ProcessState, got, theirs.ProcessState, want)
		}
	}
}

func testNeovim(t *testing.T, proxy string) { editInNeovim(t, proxy) }

func testNeovimBesideGopls(t *testing.T, perflint string) {
	testenv.Host(t, "gopls")
	editInNeovim(t, perflint, "lsp")
}

func editInNeovim(t *testing.T, server ...string) {
	nvim := testenv.Host(t, "nvim")
	script, _ := filepath.Abs("testdata/neovim.lua")
	root := project(t, vetted)
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	testenv.Run(t, root, nvim, append([]string{"--clean", "--headless", "-l", script, "keys.go"}, server...)...)
	testenv.Run(t, root, "go", "build", ".")
	if text, _ := os.ReadFile(filepath.Join(root, "keys.go")); !has(text, `"é世😀", strconv.Itoa(id)`) || has(text, "Sprintf") {
		t.Errorf("got:\n%s", text)
	}
}
