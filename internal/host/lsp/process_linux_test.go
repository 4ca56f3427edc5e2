package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/perflint/perflint/internal/testing/testenv"
)

func TestProcesses(t *testing.T) {
	subtests(t, "perflint-gopls", map[string]func(*testing.T, string){
		"untouched and in order": testUntouched,
		"missing gopls":          testMissingGopls,
		"installed as gopls":     testInstalledAsGopls,
		"failing analysis":       testFailingAnalysis,
		"killed proxy":           testKilledProxy,
		"killed gopls":           testKilledGopls,
		"hanging gopls":          testHangingGopls,
	})
}

// script writes a program named gopls into a folder of its own.
func script(t *testing.T, body string) string {
	path := filepath.Join(t.TempDir(), "gopls")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

// status returns a field of a process's status, or "" if there is no such process.
func status(pid int, field string) string {
	content, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(content), "\n"+field+":")
	value, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	return value
}

// children returns the two processes that the proxy has started.
func (e *editor) children() (gopls, worker int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", e.cmd.Process.Pid))
	for _, list := range lists {
		content, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(content)) {
			pid, _ := strconv.Atoi(field)
			if program, _ := os.Readlink("/proc/" + field + "/exe"); filepath.Base(program) == filepath.Base(e.cmd.Path) {
				worker = pid
			} else {
				gopls = pid
			}
		}
	}
	if gopls == 0 || worker == 0 {
		e.t.Fatalf("found gopls %d and worker %d", gopls, worker)
	}
	return gopls, worker
}

func wantGone(t *testing.T, pids ...int) {
	alive := func(pid int) bool { state := status(pid, "State"); return state != "" && state != "Z" }
	for deadline := time.Now().Add(patience); slices.ContainsFunc(pids, alive); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("one of %v lives on", pids)
		}
	}
}

// With cat for gopls, every message crosses the proxy in both directions.
func testUntouched(t *testing.T, proxy string) {
	t.Setenv(goplsVariable, script(t, "exec cat"))
	e := launch(t, t.TempDir(), proxy)
	sent := []string{`not JSON`, `[{"jsonrpc":"2.0","method":"batch"}]`}
	for i := range 500 {
		sent = append(sent, fmt.Sprintf(`{ "x": 1.0e0, "params": ["<\u00e9%s>", %d], "method": "m", "jsonrpc": "2.0" }`, strings.Repeat("é", i*20), i))
	}
	for _, frame := range sent {
		e.send([]byte(frame))
	}
	e.in.Close()
	if code := e.exitCode(); code != 0 || !slices.EqualFunc(e.others, sent, func(m message, s string) bool { return string(m.frame) == s }) {
		t.Errorf("exit status %d; the %d messages received differ from the %d sent", code, len(e.others), len(sent))
	}
}

func testMissingGopls(t *testing.T, proxy string) {
	for _, variable := range []string{"PATH", "GOBIN", "GOPATH"} {
		t.Setenv(variable, t.TempDir())
	}
	e := launch(t, t.TempDir(), proxy)
	if m := e.response(e.request("initialize", fields{})); !has(m.frame, "go install golang.org/x/tools/gopls@latest") || e.exitCode() != 1 {
		t.Errorf("got %s", m.frame)
	}
}

func testInstalledAsGopls(t *testing.T, proxy string) {
	links := t.TempDir()
	if err := os.Symlink(proxy, filepath.Join(links, "gopls")); err != nil {
		t.Fatal(err)
	}
	wrapper, actual := script(t, `exec "`+proxy+`" "$@"`), script(t, `echo actual "$@"`)
	t.Setenv("PATH", links+":"+filepath.Dir(wrapper)+":"+filepath.Dir(actual))
	if got := testenv.Run(t, links, "gopls", "version", "-json"); got != "actual version -json\n" {
		t.Errorf("got %q", got)
	}
}

func testFailingAnalysis(t *testing.T, proxy string) {
	testenv.Host(t, "gopls")
	e := openKeys(t, proxy)
	_, worker := e.children()

	syscall.Kill(worker, syscall.SIGSTOP)
	for range 5 { // more than fills the worker's pipe
		e.replace("keys.go", "import", "// "+strings.Repeat("x", 50000)+"\nimport")
	}
	e.replace("keys.go", "// Label", "var _ = missing\n\n// Label")
	e.showsBoth("keys.go", "compiler", "missing")
	if len(e.actions("keys.go", first)) == 0 || !has(e.hover("keys.go", "Label(id"), "is a label") {
		t.Error("gopls does not answer while the analysis hangs")
	}
	id := e.request("textDocument/codeAction", e.actionParams("keys.go", "package", fixAll))
	e.notify("$/cancelRequest", fields{"id": e.lastID})
	e.wantError(id, codeRequestCancelled)

	syscall.Kill(worker, syscall.SIGKILL)
	e.heard("window/showMessage", "the analysis stopped")
	const third = `fmt.Sprintf("%d", n)`
	e.replace("keys.go", "var _ = missing", "func N(n int) string { return "+third+" }")
	e.marks("keys.go", third, first, second)
}

func testKilledProxy(t *testing.T, proxy string) {
	testenv.Host(t, "gopls")
	e := openKeys(t, proxy)
	gopls, worker := e.children()
	e.cmd.Process.Kill()
	wantGone(t, gopls, worker)
}

func testKilledGopls(t *testing.T, proxy string) {
	testenv.Host(t, "gopls")
	e := openKeys(t, proxy)
	gopls, worker := e.children()
	syscall.Kill(gopls, syscall.SIGKILL)
	if e.exitCode() == 0 {
		t.Error("the editor cannot tell that gopls crashed")
	}
	wantGone(t, worker)
}

func testHangingGopls(t *testing.T, proxy string) {
	t.Setenv(goplsVariable, script(t, "exec sleep 1000"))
	for _, end := range []func(*editor) error{
		func(e *editor) error { return e.in.Close() },
		func(e *editor) error { return e.cmd.Process.Kill() },
	} {
		e := launch(t, project(t, keys), proxy)
		e.open("keys.go")
		e.marks("keys.go", first, second)
		gopls, worker := e.children()
		end(e)
		wantGone(t, e.cmd.Process.Pid, gopls, worker)
	}
}
