package driver

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/perflint/perflint/analyzers"
)

var editedFile = flag.String("edit", "driver.go", "the Go `file` that BenchmarkEdit types in")

// BenchmarkEdit times what an editor waits for: one file's findings after a change to unsaved text.
func BenchmarkEdit(b *testing.B) {
	name, err := filepath.Abs(*editedFile)
	if err != nil {
		b.Fatal(err)
	}
	saved, err := os.ReadFile(name)
	if err != nil {
		b.Fatal(err)
	}
	b.Setenv("PERFLINT_CACHE", b.TempDir())
	DeferCollection(64 << 20)
	d := New(analyzers.Suite.Recorders)
	for _, tests := range []bool{false, true} {
		edits := 0
		edit := func(b *testing.B) {
			edits++
			overlay := map[string][]byte{name: fmt.Appendf(nil, "%s\nfunc edited%d() {}\n", saved, edits)}
			packages, err := d.Run(b.Context(), Request{Dir: filepath.Dir(name), Patterns: []string{name}, Tests: tests, Overlay: overlay})
			if err != nil || len(packages) != 1 || packages[0].Incomplete {
				b.Fatal(err, packages)
			}
		}
		b.Run(fmt.Sprint("tests=", tests), func(b *testing.B) {
			edit(b)
			for b.Loop() {
				edit(b)
			}
		})
	}
}
