package fix

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/host/driver"
)

// A workspace is a module on disk, and the fixes that a check would offer in it.
type workspace struct {
	*testing.T
	dir    string
	offers [][]string // pairs for rewrite, offered wherever the first old text occurs
}

func newWorkspace(t *testing.T, archive string, offers ...[]string) *workspace {
	files, err := txtar.FS(txtar.Parse([]byte("-- go.mod --\nmodule m\n\ngo 1.26\n" + archive)))
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("PERFLINT_CACHE", t.TempDir())
	w := &workspace{t, t.TempDir(), offers}
	w.must(os.CopyFS(w.dir, files))
	return w
}

func (w *workspace) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w *workspace) analyse(overlay map[string][]byte) ([]driver.Package, error) {
	packages, err := driver.New(nil).Run(context.Background(), driver.Request{Dir: w.dir, Patterns: []string{"./..."}, Overlay: overlay})
	for i := range packages {
		for _, file := range packages[i].Files {
			text, ok := overlay[file.Name]
			if !ok {
				text, _ = os.ReadFile(file.Name)
			}
			for _, pairs := range w.offers {
				if strings.Contains(string(text), pairs[0]) {
					packages[i].Findings = append(packages[i].Findings, finding.Finding{
						Rule: "test/rule", Span: finding.Span{File: file.Name}, Subject: pairs[0],
						Fix: rewrite(w.T, file.Name, string(text), pairs...),
					})
				}
			}
		}
	}
	return packages, err
}

func (w *workspace) prepare() *Plan {
	w.Helper()
	plan, err := Prepare(w.analyse, func(string) bool { return true })
	w.must(err)
	return plan
}

func (w *workspace) expect(name, want string) {
	w.Helper()
	if got, err := os.ReadFile(w.path(name)); err != nil || string(got) != want {
		w.Errorf("%s holds %q, %v; want %q", name, got, err, want)
	}
}

func (w *workspace) expectProblems(problems []error, want ...string) {
	w.Helper()
	if len(problems) != len(want) {
		w.Fatalf("problems are %q, want %q", problems, want)
	}
	for i, problem := range problems {
		if !strings.Contains(problem.Error(), want[i]) {
			w.Errorf("problem is %q, want %q", problem, want[i])
		}
	}
}

func TestFixesRepeatUntilNoneIsLeft(t *testing.T) {
	const src = "package m\n\nvar a = int(int8(1))\n"
	w := newWorkspace(t, "-- a.go --\n"+src, []string{"int(int8(1))", "int8(1)"}, []string{"int8(1)", "1"})
	plan := w.prepare()
	w.expectProblems(plan.Problems)
	w.expect("a.go", src)
	w.expectProblems(plan.Write())
	w.expect("a.go", "package m\n\nvar a = 1\n")
	if len(plan.Fixed) != 2 {
		t.Errorf("applied %d fixes, want 2", len(plan.Fixed))
	}
}

func TestFixesThatDoNotCompileAreLeftOut(t *testing.T) {
	w := newWorkspace(t, "-- a.go --\npackage m\n\nvar a, b, c, d = 10, 20, 30, 40\n-- broken/b.go --\npackage b\n\nvar a string = 10\n",
		[]string{"10", "1"}, []string{"20", "nothing"}, []string{"30", "3)"}, []string{"40", "4"})
	plan := w.prepare()
	w.expectProblems(plan.Problems, "expected declaration", "test/rule, which does not compile: ")
	w.expectProblems(plan.Write())
	w.expect("a.go", "package m\n\nvar a, b, c, d = 1, 20, 30, 4\n")
	w.expect("broken/b.go", "package b\n\nvar a string = 10\n")
}

func TestFixThatBreaksOnlyWithAnotherIsTriedAgain(t *testing.T) {
	w := newWorkspace(t, "-- a.go --\npackage m\n\nvar a = map[int]int{10: 0, 20: 0}\n",
		[]string{"10: 0, 20", "1: 0, 20"}, []string{"0}", "0, 1: 0}"})
	// Once it sees the first fix, the check picks another key for the second.
	plan, err := Prepare(func(overlay map[string][]byte) ([]driver.Package, error) {
		if strings.Contains(string(overlay[w.path("a.go")]), "{1: 0, 20: 0}") {
			w.offers = [][]string{{"0}", "0, 2: 2}"}}
			defer func() { w.offers = nil }()
		}
		return w.analyse(overlay)
	}, func(string) bool { return true })
	w.must(err)
	w.expectProblems(append(plan.Problems, plan.Write()...))
	w.expect("a.go", "package m\n\nvar a = map[int]int{1: 0, 20: 0, 2: 2}\n")
}

func TestFileThatChangesMeanwhileIsLeftAlone(t *testing.T) {
	const archive, edited = "-- a.go --\npackage m\n\nvar a = 10\n-- b.go --\npackage m\n\nvar b = 10\n", "package m\n\nvar a = 10 // edited\n"
	t.Run("after the analysis", func(t *testing.T) {
		w := newWorkspace(t, archive, []string{"10", "1"})
		plan, err := Prepare(func(overlay map[string][]byte) ([]driver.Package, error) {
			defer os.WriteFile(w.path("a.go"), []byte(edited), 0o666)
			return w.analyse(overlay)
		}, func(string) bool { return true })
		w.must(err)
		w.expectProblems(append(plan.Problems, plan.Write()...), "a.go changed while perflint ran")
		w.expect("a.go", edited)
		w.expect("b.go", "package m\n\nvar b = 1\n")
	})
	t.Run("before the write", func(t *testing.T) {
		w := newWorkspace(t, archive, []string{"10", "1"})
		plan := w.prepare()
		w.must(os.WriteFile(w.path("a.go"), []byte(edited), 0o666))
		w.expectProblems(plan.Write(), "a.go changed while perflint ran")
		w.expect("a.go", edited)
		w.expect("b.go", "package m\n\nvar b = 1\n")
		if entries, _ := os.ReadDir(w.dir); len(entries) != 3 {
			t.Errorf("left %v behind", entries)
		}
	})
}

func TestFilesOfOneFixAreWrittenTogether(t *testing.T) {
	const a, b = "package m\n\nvar a = 10\n", "package m\n\nvar b = a\n"
	w := newWorkspace(t, "-- a.go --\n"+a+"-- b.go --\n"+b, []string{"a = 10", "c = 10"})
	plan, err := Prepare(func(overlay map[string][]byte) ([]driver.Package, error) {
		packages, err := w.analyse(overlay)
		for _, f := range packages[0].Findings {
			f.Fix.Edits = append(f.Fix.Edits, rewrite(t, w.path("b.go"), b, "= a", "= c").Edits...)
		}
		return packages, err
	}, func(string) bool { return true })
	w.must(err)
	w.must(os.WriteFile(w.path("b.go"), []byte(b+"// edited\n"), 0o666))
	w.expectProblems(plan.Write(), "b.go changed")
	w.expect("a.go", a)
}

func TestModesAndLinksSurvive(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix modes and symbolic links")
	}
	w := newWorkspace(t, "-- _real/a.go --\npackage m\n\nvar a = 10\n", []string{"10", "1"})
	w.must(os.Chmod(w.path("_real/a.go"), 0o750))
	w.must(os.Symlink("_real/a.go", w.path("a.go")))
	w.expectProblems(w.prepare().Write())
	w.expect("_real/a.go", "package m\n\nvar a = 1\n")
	if info, err := os.Lstat(w.path("a.go")); err != nil || info.Mode()&fs.ModeSymlink == 0 {
		t.Errorf("a.go is no longer a link: %v", err)
	}
	if info, err := os.Stat(w.path("a.go")); err != nil || info.Mode() != 0o750 {
		t.Errorf("a.go lost its mode: %v", err)
	}
}

func TestEditable(t *testing.T) {
	w := newWorkspace(t, "-- a.go --\n-- vendor/v/v.go --\n-- shop/vendor/v.go --\n-- modules/d/d.go --\n-- built/c.go --\n")
	t.Setenv("GOMODCACHE", w.path("modules"))
	t.Setenv("GOCACHE", w.path("built"))
	want := map[string]bool{"a.go": true, "shop/vendor/v.go": true, "vendor/v/v.go": false, "modules/d/d.go": false, "built/c.go": false}
	if os.Symlink(w.path("modules/d/d.go"), w.path("link.go")) == nil {
		want["link.go"] = false
	}
	editable, err := Editable(t.Context())
	w.must(err)
	for name, want := range want {
		if got := editable(w.path(name)); got != want {
			t.Errorf("editable(%s) = %v", name, got)
		}
	}
}
