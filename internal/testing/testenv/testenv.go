// Package testenv gives tests the programs that they drive: perflint's own commands and its hosts.
package testenv

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Host returns the path of a program on PATH. Without the program the test is skipped, or fails if
// PERFLINT_TEST_HOSTS is 1, as it is in CI.
func Host(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil {
		if os.Getenv("PERFLINT_TEST_HOSTS") == "1" {
			t.Fatalf("PERFLINT_TEST_HOSTS=1 requires %s: %v", program, err)
		}
		t.Skipf("needs %s on PATH; .ci/run shows how to install it", program)
	}
	return path
}

// Build builds a command of this module, such as "perflint", and returns its path. It links on
// every call, so subtests should share one result.
func Build(t testing.TB, command string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), command)
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	root := Root(t)
	// go test keeps a result until something changes that the test's own process has read.
	for _, dir := range []string{"analyzers", "cmd", "internal", "passes"} {
		if err := filepath.WalkDir(filepath.Join(root, dir), func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
			t.Fatal(err)
		}
	}
	Run(t, root, "go", "build", "-ldflags=-s -w", "-o", path, "./cmd/"+command)
	return path
}

// Root returns the directory of this module.
func Root(t testing.TB) string {
	t.Helper()
	return filepath.Dir(strings.TrimSpace(Run(t, startDir, "go", "env", "GOMOD")))
}

// startDir is inside this module, wherever a test goes afterwards.
var startDir, _ = os.Getwd()

// Run runs a program that must succeed in dir and returns its standard output.
func Run(t testing.TB, dir, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, stdout, &stderr)
	}
	return string(stdout)
}
