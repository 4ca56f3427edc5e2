package driver

import (
	"bytes"
	"flag"
	"go/types"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/perflint/perflint/analyzers"
)

var importerDir = flag.String("importer", "", "the `folder` of a module whose dependencies TestLazyEqualsWhole is to compare")

// TestLazyEqualsWhole asks each dependency for all its facts in a random order, closing it now and then.
func TestLazyEqualsWhole(t *testing.T) {
	w := newWorld(t, "-- a.go --\npackage a\nimport _ \"encoding/json\"\n")
	req := w.complete(Request{Dir: *importerDir})
	runs, _, err := New(analyzers.Suite.Recorders).planAll(t.Context(), &req)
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
