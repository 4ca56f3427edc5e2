package driver

import (
	"bytes"
	"flag"
	"go/types"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/finding"
)

var importerDir = flag.String("importer", "", "the `folder` of a module whose dependencies TestLazyEqualsWhole is to compare")

// withDependency returns a world whose module m may import dep, which counts as downloaded, and a
// request for m.
func withDependency(t *testing.T, archive string) (*world, Request) {
	w := newWorld(t, "-- mod/dep/go.mod --\nmodule dep.test\ngo 1.26\n"+archive)
	w.write("go.mod", "module m\ngo 1.26\nrequire dep.test v1.0.0\nreplace dep.test => ./mod/dep\n")
	w.driver = New(analyzers.Suite.Recorders)
	return w, w.complete(Request{Env: []string{"GOMODCACHE=" + w.path("mod")}, Extras: finding.AllExtras})
}

// TestLazyEqualsWhole asks each dependency for all its facts in a random order, and closes it midway.
func TestLazyEqualsWhole(t *testing.T) {
	awkward, err := os.ReadFile("testdata/awkward.txtar")
	if err != nil {
		t.Fatal(err)
	}
	w, req := withDependency(t, string(awkward))
	if *importerDir != "" {
		req = w.complete(Request{Dir: *importerDir})
	}
	runs, _, err := w.driver.planAll(t.Context(), &req)
	w.must(err)
	r := runs[0]
	r.execute(func() {})
	random, compared := rand.New(rand.NewPCG(1, 2)), 0
	for _, n := range r.nodes {
		if !r.isLazy(n) || n.twin != nil {
			continue
		}
		lazy := r.load(n)
		w.must(lazy.err)
		u := r.check(n, r.read(n), nil)
		whole := r.summarise(n, u)
		if u.errors != nil || !lazy.value.summary.Partial {
			t.Fatalf("%s is not lazy; its errors are %v", n.path(), u.errors)
		}
		if !reflect.DeepEqual(lazy.value.summary.Types, whole.Types) {
			t.Errorf("%s: the types differ", n.path())
		}
		keys := factKeys(lazy.value.Types, r.suite)
		random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
		for i, key := range keys {
			if i == len(keys)/2 {
				r.open.shrink(0)
			}
			name, _ := key.name()
			var want []byte
			if i, ok := slices.BinarySearch(whole.FactNames, name); ok {
				want, compared = whole.Facts[i], compared+1
			}
			if got := r.learn(n, lazy.value.summary, key, name); !bytes.Equal(got, want) {
				t.Errorf("%s: %s\n got: %q\nwant: %q", n.path(), name, got, want)
			}
		}
		if n.errors != nil {
			t.Fatal(n.errors)
		}
	}
	if t.Log(compared, "facts"); compared < 1000 {
		t.Error("too few")
	}
}

// factKeys returns all that importers can ask about pkg.
func factKeys(pkg *types.Package, s *suite) (keys []factKey) {
	var objects []types.Object
	for _, name := range pkg.Scope().Names() {
		obj := pkg.Scope().Lookup(name)
		objects = append(objects, obj)
		if named, ok := obj.Type().(*types.Named); ok && named.Obj() == obj {
			for method := range named.Methods() {
				objects = append(objects, method)
			}
		}
	}
	for _, obj := range objects {
		for _, a := range s.withFacts {
			keys = append(keys, factKey{obj, reflect.TypeOf(a.FactTypes[0])})
		}
	}
	return keys
}

const keeper = `
-- mod/dep/dep.go --
package dep

var kept *int

func Keep(p *int) { defer func() {}(); kept = p }

func Read(p *int) int { defer func() {}(); return *p }
`

// calling returns a package that passes a variable's address to a function of dep.
func calling(function string) string {
	return "package m\nimport \"dep.test\"\nfunc F(n int) {\nfor i := range n {\nx := i\ndep." + function + "(&x)\n}\n}\n"
}

func TestPartialSummariesGrow(t *testing.T) {
	w, req := withDependency(t, keeper)
	lint := func(function, comment string) string {
		w.write("m.go", calling(function)+comment)
		w.driver = New(analyzers.Suite.Recorders)
		return w.lint(req)
	}
	read, keep := lint("Read", ""), lint("Keep", "")
	if !strings.HasPrefix(read, "m.go:6 ") || !strings.HasPrefix(keep, "m.go:5 ") {
		t.Fatalf("got %q for Read and %q for Keep", read, keep)
	}
	// Both answers are in the cache now, so the bodies are not read again.
	w.write("mod/dep/dep.go", "package dep\n?")
	if got := lint("Read", "// again") + lint("Keep", "// again"); got != read+keep {
		t.Errorf("got %q, want %q", got, read+keep)
	}
}

func TestDependencyThatChangedUnderTheCache(t *testing.T) {
	w, req := withDependency(t, keeper+"-- m.go --\n"+calling("Read"))
	w.lint(req)
	w.write("m.go", calling("Keep"))
	w.edit("mod/dep/dep.go", "var kept", "?")
	if got := w.lint(req); !strings.Contains(got, "error: the files of dep.test have changed") {
		t.Errorf("got %q", got)
	}
	w.edit("mod/dep/dep.go", "?", "var kept")
	if got := w.lint(req); !strings.HasPrefix(got, "m.go:5 ") || strings.Contains(got, "error") {
		t.Errorf("got %q after the repair", got)
	}
}

func TestFaultsInLazyDependencies(t *testing.T) {
	const second = "-- b/b.go --\npackage b\nimport _ \"dep.test\"\n"
	for name, test := range map[string]struct{ text, function, want string }{
		"declaration": {"// A comment.\nfunc f() {\n}\nvar V missing", "Read", "error: mod/dep/bad.go:5:7: undefined: missing"},
		"syntax":      {"func f() {\n}\nvar = 1", "Read", "error: mod/dep/bad.go:4:5: expected 'IDENT', found '='"},
		"unused body": {"func f() { missing() }", "Read", "m.go:6 "},
		"called body": {"func G(p *int) { defer missing() }", "G", "m.go:5 "},
	} {
		t.Run(name, func(t *testing.T) {
			w, req := withDependency(t, keeper+second+"-- mod/dep/bad.go --\npackage dep\n"+test.text+"\n-- m.go --\n"+calling(test.function))
			for range 2 {
				w.driver = New(analyzers.Suite.Recorders)
				got := w.lint(req)
				if !strings.HasPrefix(got, test.want) || strings.Count(got, "error: ") != strings.Count(test.want, "error: ") {
					t.Errorf("got %q, want %q", got, test.want)
				}
			}
		})
	}
}
