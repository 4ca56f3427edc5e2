//go:build unix

package fix

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

// A limit on the size of files makes a write fail halfway, as a full disk does.
func TestFailedWriteLeavesTheFileWhole(t *testing.T) {
	const limit = 1 << 20 // the test's own log must fit
	large := "package m\n\nvar a = 10\n\n// " + strings.Repeat("x", limit) + "\n"
	w := newWorkspace(t, "-- a.go --\n"+large+"-- b.go --\npackage m\n\nvar b = 10\n", []string{"10", "1"})
	plan := w.prepare()

	var usual syscall.Rlimit
	w.must(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	w.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: usual.Max}))
	problems := plan.Write()
	w.must(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))

	w.expectProblems(problems, "a.go: file too large; the file is left as it is")
	w.expect("a.go", large)
	w.expect("b.go", "package m\n\nvar b = 1\n")
	if entries, _ := os.ReadDir(w.dir); len(entries) != 3 {
		t.Errorf("left %v behind", entries)
	}
}

func TestReadOnlyFileIsLeftAlone(t *testing.T) {
	w := newWorkspace(t, "-- a.go --\npackage m\n\nvar a = 10\n-- b.go --\npackage m\n\nvar b = 10\n", []string{"10", "1"})
	w.must(os.Chmod(w.path("a.go"), 0o444))
	w.expectProblems(w.prepare().Write(), "a.go is read-only; the file is left as it is")
	w.expect("a.go", "package m\n\nvar a = 10\n")
	w.expect("b.go", "package m\n\nvar b = 1\n")
}
