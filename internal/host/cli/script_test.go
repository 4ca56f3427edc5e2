package cli

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/perflint/perflint/internal/testing/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"perflint": func() { os.Exit(Main()) }})
}

// scriptCommands extend testscript's. A test file may add to them in an init function.
var scriptCommands = map[string]func(ts *testscript.TestScript, neg bool, args []string){"exits": exits}

// TestScript runs testdata/script, one file a topic. Scripts have perflint on PATH and its full
// name, for go vet, in $PERFLINT. They share $PERFLINT_CACHE, so that std is analysed once.
func TestScript(t *testing.T) {
	program, err := exec.LookPath("perflint")
	if err != nil {
		t.Fatal(err)
	}
	vars := []string{"PERFLINT=" + program, "PERFLINT_CACHE=" + t.TempDir(), "GOPROXY=off", "GOTOOLCHAIN=local", "GOFLAGS=-buildvcs=false"}
	for _, name := range []string{"GOROOT", "GOCACHE", "GOMODCACHE"} {
		vars = append(vars, name+"="+strings.TrimSpace(testenv.Run(t, ".", "go", "env", name)))
	}
	testscript.Run(t, testscript.Params{
		Dir:  filepath.Join("testdata", "script"),
		Cmds: scriptCommands,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, vars...)
			return nil
		},
	})
}

// exits runs a program and checks its exit code:
//
//	exits 3 perflint ./...
func exits(ts *testscript.TestScript, neg bool, args []string) {
	if neg || len(args) < 2 {
		ts.Fatalf("usage: exits code program [argument...]")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code is %d, want %s", code, args[0])
	}
}
