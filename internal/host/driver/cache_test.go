package driver

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"golang.org/x/tools/go/analysis"
)

func TestWorkStopsWhereSummariesAreUnchanged(t *testing.T) {
	w := newWorld(t, chain)
	all := []string{"m/low", "m/mid", "m/top"}
	w.want(Request{}, chainFindings)
	w.wantAnalysed(all...)
	for _, step := range []struct {
		name, old, new, findings string
		analysed                 []string
	}{
		{"nothing", "", "", chainFindings, nil},
		{"lines move", "type T", "// More.\n\n\ntype T", chainFindings, all[:1]},
		{"unexported function", "func F", "func f() { println() }\nfunc F", chainFindings, all[:1]},
		{"fact of an indirect import", "M() { println()", "M() { println(); println()", "top/top.go:5 M=2; top/top.go:7 8B", all},
		{"unexported field", "a int64", "a, b int64", "top/top.go:5 M=2; top/top.go:7 16B", all},
		{"undo", "a, b int64", "a int64", "top/top.go:5 M=2; top/top.go:7 8B", nil},
	} {
		t.Log(step.name)
		w.edit("low/low.go", step.old, step.new)
		w.restart()
		w.want(Request{}, step.findings)
		w.wantAnalysed(step.analysed...)
	}
}

func TestSettingsReanalyseOnlyWhatTheyAffect(t *testing.T) {
	w := newWorld(t, chain)
	top := Request{Patterns: []string{"./top"}}
	w.lint(top)
	w.write("perflint.toml", "hot = \"warm\"\n")
	w.want(top, chainFindings)
	w.wantAnalysed()
	w.write("perflint.toml", "[copies]\nsize = 64\n")
	w.want(top, chainFindings)
	w.wantAnalysed("m/top")
}

func TestFileOfAnotherBuildReanalysesItsPackage(t *testing.T) {
	w := newWorld(t, chain)
	w.write("mid/other.go", "//go:build other\n\npackage mid\n\nvar a int\n")
	w.want(Request{}, chainFindings)
	w.wantAnalysed("m/low", "m/mid", "m/top")
	w.edit("mid/other.go", "var a", "var b")
	w.want(Request{}, chainFindings)
	w.wantAnalysed("m/mid")
}

func TestDamagedCache(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, damage := range map[string]func([]byte) []byte{
		"flipped":   func(data []byte) []byte { data[random.IntN(len(data))] ^= 1; return data },
		"truncated": func(data []byte) []byte { return data[:len(data)/2] },
		"emptied":   func([]byte) []byte { return nil },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, chain)
			w.age()
			top := Request{Patterns: []string{"./top"}}
			w.lint(top)
			w.walk(w.cache, func(name string, _ bool) error {
				data, err := os.ReadFile(name)
				if err != nil {
					return nil
				}
				return os.WriteFile(name, damage(data), 0o666)
			})
			w.edit("top/top.go", "var", "var ")
			for range 2 {
				w.restart()
				w.want(top, chainFindings)
			}
			w.wantAnalysed() // it has healed
		})
	}
}

func TestCacheThatCannotBeWritten(t *testing.T) {
	// Permissions do not stop root, so files stand where folders should be.
	t.Run("from the start", func(t *testing.T) {
		w := newWorld(t, chain)
		t.Setenv("PERFLINT_CACHE", w.path("go.mod"))
		w.restart()
		w.want(Request{}, chainFindings)
		w.want(Request{}, chainFindings)
		w.wantAnalysed()
	})
	t.Run("later", func(t *testing.T) {
		w := newWorld(t, chain)
		w.lint(Request{})
		w.must(os.RemoveAll(w.cache))
		w.must(os.WriteFile(w.cache, nil, 0o444))
		w.edit("low/low.go", "a int64", "a, b int64")
		w.want(Request{}, "top/top.go:5 M=1; top/top.go:7 16B")
	})
}

func TestOldEntriesAreTrimmed(t *testing.T) {
	w := newWorld(t, chain)
	w.lint(Request{})
	w.must(os.Remove(filepath.Join(w.cache, "trim.txt")))
	past := time.Now().AddDate(0, 0, -6)
	w.walk(w.cache, func(name string, _ bool) error { return os.Chtimes(name, past, past) })
	w.lint(Request{Patterns: []string{"./mid"}})
	w.restart()
	w.want(Request{Patterns: []string{"./top"}}, chainFindings)
	w.wantAnalysed("m/mid", "m/top") // only the summary of low was used
}

func TestConcurrentRuns(t *testing.T) {
	w := newWorld(t, chain)
	var wg sync.WaitGroup
	for range 2 { // drivers share the disk, and runs share a driver
		other := &world{T: t, dir: w.dir}
		other.restart()
		for i := range 4 {
			overlay := map[string][]byte{w.path("low/low.go"): w.edited("low/low.go", "int64", fmt.Sprintf("[%d]int64", i))}
			wg.Go(func() {
				other.want(Request{}, chainFindings)
				other.want(Request{Overlay: overlay}, fmt.Sprintf("top/top.go:5 M=1; top/top.go:7 %dB", 8*i))
			})
		}
	}
	wg.Wait()
}

func TestFileSavedDuringRun(t *testing.T) {
	w := newWorld(t, chain)
	w.age()
	w.lint(Request{Patterns: []string{"./top"}}) // so that the next run starts by hashing all files
	w.edit("low/low.go", "func F", "func G")
	w.during = func(pass *analysis.Pass) {
		if pass.Pkg.Path() == "m/low" {
			w.edit("top/top.go", "var sized", "var other")
		}
	}
	w.want(Request{Patterns: []string{"./top"}}, "top/top.go:5 M=1")
	w.during = nil
	w.edit("top/top.go", "var other", "var sized")
	w.want(Request{Patterns: []string{"./top"}}, chainFindings)
}

func TestCancelledRunLeavesNothingWrong(t *testing.T) {
	w := newWorld(t, chain)
	ctx, cancel := context.WithCancel(t.Context())
	w.during = func(*analysis.Pass) { cancel() }
	if _, err := w.driver.Run(ctx, w.complete(Request{})); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
	w.wantAnalysed("m/low")
	w.want(Request{}, chainFindings)
}

func TestOverlay(t *testing.T) {
	w := newWorld(t, chain)
	w.age()
	w.lint(Request{})
	entries := func() (n int) {
		w.walk(w.cache, func(string, bool) error { n++; return nil })
		return n
	}
	before := entries()
	typed := w.edited("top/top.go", "func Top", "\nfunc Top")
	req := Request{Overlay: map[string][]byte{w.path("top/top.go"): typed}}
	w.want(req, "top/top.go:6 M=1; top/top.go:8 8B")
	w.wantAnalysed("m/top")
	w.want(req, "top/top.go:6 M=1; top/top.go:8 8B")
	w.wantAnalysed()
	if after := entries(); after != before {
		t.Errorf("unsaved text left %d files in the cache", after-before)
	}
	packages, err := w.driver.Run(t.Context(), w.complete(req))
	w.must(err)
	if got := packages[2].Files[0]; got != (File{w.path("top/top.go"), Sum(typed)}) {
		t.Errorf("got %v, want the hash of the overlay", got)
	}

	req.Overlay = map[string][]byte{w.path("new/new.go"): []byte("package new\nimport \"m/low\"\nfunc _() { low.F() }")}
	w.want(req, "new/new.go:3 F=1; "+chainFindings)
	req.Patterns = []string{"new/new.go"}
	w.want(req, "new/new.go:3 F=1")
	w.want(Request{}, chainFindings)
}

// The types that a driver remembers must fit together, whichever of them it has replaced.
func TestRememberedTypesStayConsistent(t *testing.T) {
	w := newWorld(t, chain+"-- both/both.go --\npackage both\nimport (\"m/low\"; \"m/mid\")\nvar sized low.T = mid.New()\n")
	both := Request{Patterns: []string{"./both"}}
	w.want(both, "both/both.go:3 8B")
	w.lint(Request{
		Patterns: []string{"./mid"},
		Overlay:  map[string][]byte{w.path("low/low.go"): w.edited("low/low.go", "int64", "int32")},
	})
	w.edit("both/both.go", "var", "\nvar")
	w.want(both, "both/both.go:4 8B")
}

func TestMemoIsBounded(t *testing.T) {
	m := newMemo[int, int](100)
	for i := range 1000 {
		m.put(i, i, 10)
	}
	if _, ok := m.get(999); !ok || len(m.values) > 10 {
		t.Errorf("holds %d values, the last: %t", len(m.values), ok)
	}
}

func TestBinaryIsIdentifiedByBuildID(t *testing.T) {
	if !buildID.MatchString(BinaryID()) {
		t.Errorf("got %q", BinaryID())
	}
}
