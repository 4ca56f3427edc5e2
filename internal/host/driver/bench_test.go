package driver

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"testing"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/finding"
)

var editedFile = flag.String("edit", "driver.go", "the Go `file` that the benchmarks type in")

// The benchmarks use the real cache, to which unsaved text adds nothing.

var bodyStart = regexp.MustCompile(`(?m)^func .*{\n`)

// typist returns the name of the edited file, and a function that gives a new version of it each time.
func typist(b *testing.B, kind string) (name string, next func() []byte) {
	name, err := filepath.Abs(*editedFile)
	if err != nil {
		b.Fatal(err)
	}
	saved, err := os.ReadFile(name)
	if err != nil {
		b.Fatal(err)
	}
	bodies, edits := bodyStart.FindAllIndex(saved, -1), 0
	return name, func() []byte {
		edits++
		if kind == "function" {
			return fmt.Appendf(nil, "%s\nfunc edited%d() {}\n", saved, edits)
		}
		at := bodies[edits/4%len(bodies)][1]
		return slices.Concat(saved[:at], fmt.Appendf(nil, "\tprintln(%d)\n", edits), saved[at:])
	}
}

func lintFile(b *testing.B, d *Driver, req Request) {
	req.Dir = filepath.Dir(req.Patterns[0])
	if packages, err := d.Run(b.Context(), req); err != nil || len(packages) != 1 || packages[0].Incomplete {
		b.Fatal(err, packages)
	}
}

// hints are what the editor asks for by default.
var hints = finding.Extras{Notes: true, Generated: true}

// BenchmarkEdit times what an editor waits for: one file's findings after a change to unsaved text.
// The change is a statement in one function after another, or a function at the end.
func BenchmarkEdit(b *testing.B) {
	PaceServer()
	d := New(analyzers.Suite.Recorders)
	for _, tests := range []bool{false, true} {
		for _, kind := range []string{"statement", "function"} {
			b.Run(fmt.Sprintf("%s/tests=%t", kind, tests), func(b *testing.B) {
				name, next := typist(b, kind)
				edit := func() {
					lintFile(b, d, Request{Patterns: []string{name}, Tests: tests, Extras: hints, Overlay: map[string][]byte{name: next()}})
				}
				edit()
				for b.Loop() {
					b.StopTimer()
					runtime.GC() // as the server does between edits
					b.StartTimer()
					edit()
				}
			})
		}
	}
}

// BenchmarkHook times the git hook on one changed file: a new driver that has only the disk cache.
// It gets the change as unsaved text, so as to leave the file alone.
func BenchmarkHook(b *testing.B) {
	PaceCommand()
	name, next := typist(b, "statement")
	lintFile(b, New(analyzers.Suite.Recorders), Request{Patterns: []string{name}, Tests: true})
	for b.Loop() {
		lintFile(b, New(analyzers.Suite.Recorders), Request{Patterns: []string{name}, Tests: true, Overlay: map[string][]byte{name: next()}})
	}
}

// BenchmarkExplain times the analysis behind perflint explain on a warm package: a new driver that
// has only the disk cache, and is asked for every cost of one file.
func BenchmarkExplain(b *testing.B) {
	PaceCommand()
	name, _ := typist(b, "statement")
	request := Request{Patterns: []string{name}, Tests: true, Extras: hints}
	lintFile(b, New(analyzers.Suite.Recorders), request)
	for b.Loop() {
		lintFile(b, New(analyzers.Suite.Recorders), request)
	}
}
