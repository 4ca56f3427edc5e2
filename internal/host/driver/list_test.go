package driver

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/findings/settings"
)

func (w *world) listingHolds(req Request) bool {
	w.Helper()
	req = w.complete(req)
	queries, err := splitRequest(&req)
	w.must(err)
	r, err := w.driver.newRun(w.Context(), &req, queries[0])
	w.must(err)
	_, ok := r.savedListing(r.listingKey(r.query.patterns, nil))
	return ok
}

const replaced = chain + `
-- go.mod --
module m

go 1.26

require (
	dep v0.0.0
	m/inner v0.0.0
)

replace dep => ./_dep
replace m/inner => ./_inner
-- _dep/go.mod --
module dep

go 1.26
-- _dep/dep.go --
package dep

func D() { println(); for range 3 {} }
-- _inner/go.mod --
module m/inner
-- _inner/inner.go --
package inner
-- deep/er/use.go --
package use

import ("dep"; _ "m/inner")

func _() { dep.D() }
-- deep/er/off.go --
//go:build never

package use

var sized int8
`

// After each change, a driver with a saved listing must answer as one without.
func TestSavedListingIsNeverStale(t *testing.T) {
	const sized = "\nvar sized int16\n"
	for name, change := range map[string]string{
		"new file":             "-- low/new.go --\npackage low" + sized,
		"new package":          "-- a/b/c/new.go --\npackage c" + sized,
		"new import":           "-- low/new.go --\npackage low\nimport \"dep\"\nfunc _() { dep.D() }\n",
		"changed import":       "-- top/top.go --\npackage top\nimport \"m/low\"\nfunc _() { low.F() }\n",
		"renamed package":      "-- deep/er/use.go --\npackage other" + sized,
		"removed file":         "-- top/top.go --\n",
		"removed dependency":   "-- low --\n",
		"constraint lifted":    "-- deep/er/off.go --\npackage use" + sized,
		"nested module":        "-- deep/go.mod --\nmodule deep\n",
		"dependency's go.mod":  "-- _dep/go.mod --\nmodule dep\n\ngo 1.20\n",
		"dependency's file":    "-- _dep/dep.go --\n-- _dep/new.go --\npackage dep\nfunc D() {}\n",
		"ambiguous import":     "-- inner/inner.go --\npackage inner\n",
		"go.mod":               "-- go.mod --\nmodule m\n\ngo 1.26\n",
		"new vendor folder":    "-- vendor/README --\nnot vendored\n",
		"new workspace":        "-- go.work --\ngo 1.26\nuse .\nuse ./_other\n-- _other/go.mod --\nmodule dep\n-- _other/dep.go --\npackage dep\nfunc D() {}\n",
		"C file without cgo":   "-- low/low.c --\nint x;\n",
		"test of another name": "-- low/x_test.go --\npackage x\n",
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, replaced)
			w.age()
			requests := []Request{{}, {Patterns: []string{"./top", "./low", "./deep/er"}}}
			lintAll := func() string { return w.lint(requests[0]) + "\n" + w.lint(requests[1]) }
			before := lintAll()
			if strings.Contains(before, "error") || !w.listingHolds(requests[0]) || !w.listingHolds(requests[1]) {
				t.Fatalf("the listing was not saved: %s", before)
			}
			w.extract(change)
			w.age() // dates must not be what gives the change away
			got := lintAll()
			t.Setenv("PERFLINT_CACHE", t.TempDir())
			w.restart()
			if want := lintAll(); got != want || want == before {
				t.Errorf("\n   got: %s\n  want: %s\nbefore: %s", got, want, before)
			}
		})
	}
}

func TestListingOutlastsEditsBelowImports(t *testing.T) {
	w := newWorld(t, chain)
	w.age()
	w.lint(Request{})
	w.edit("mid/mid.go", "func New", "func more() {}\n\nfunc New")
	w.write("docs/notes.md", "text")
	overlay := map[string][]byte{w.path("top/top.go"): w.edited("top/top.go", "func Top()", "func Top(")}
	if !w.listingHolds(Request{Overlay: overlay}) {
		t.Error("go list would run again")
	}
}

func TestListingOfChangingFilesIsNotSaved(t *testing.T) {
	w := newWorld(t, chain)
	w.age()
	src := newSources(nil)
	if src.folder(w.path("low")); !src.settled() {
		t.Error("old files count as changing")
	}
	w.edit("low/low.go", "F", "G")
	if src.settled() {
		t.Error("a change during the run went unnoticed")
	}
}

func TestSavedListingKnowsWhatTestsEmbed(t *testing.T) {
	const test = "-- low/low_test.go --\npackage low\nimport \"embed\"\n//go:embed %s\nvar _ embed.FS\n"
	for _, c := range []struct{ pattern, change string }{
		{"data/a.txt", "-- low/data/a.txt --\n"},
		{"data/*.txt", "-- low/data/a.txt --\n"},
		{"data", "-- low/data/a.txt --\n"},
		{"data", fmt.Sprintf(test, "missing")},
	} {
		w := newWorld(t, chain+fmt.Sprintf(test, c.pattern)+"-- low/data/.keep --\nx\n-- low/data/a.txt --\nx\n")
		w.age()
		req := w.complete(Request{Tests: true})
		faulty := func() bool {
			all, _, err := w.driver.planAll(t.Context(), &req)
			w.must(err)
			return slices.ContainsFunc(all[0].roots, func(n *node) bool { return n.Error != nil })
		}
		req.Settings = new(settings.Resolver)
		if faulty() || !w.listingHolds(req) {
			t.Fatalf("%s: the listing was not saved", c.pattern)
		}
		w.extract(c.change)
		if w.age(); !faulty() {
			t.Errorf("%s: no error after %q", c.pattern, c.change)
		}
	}
}
