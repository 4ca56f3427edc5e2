package driver

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net"
	"os/exec"
	"os/user"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unsafe"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/testenv"
)

// The packages import nothing from std, which go vet would take long to analyse.
const program = `
-- store/store.go --
package store

type Item struct{ Data [8]int }

var Kept *Item

type Box[T any] struct{ last *T }

func (b *Box[T]) Put(v *T) { _ = v }

type Shelf struct{}

//go:noinline
func (Shelf) Look(item *Item) int { return item.Data[0] }
-- mid/mid.go --
package mid

import "m/store"

func Shelf() store.Shelf { return store.Shelf{} }

func Each(n int, f func(int)) {
	for i := range n {
		f(i)
	}
}
-- app/app.go --
package app

import (
	"m/mid"
	"m/store"
)

var Sink any

func Sum(n int, box *store.Box[store.Item]) (sum int) {
	for i := range n {
		var item, boxed store.Item
		item.Data[0] = i
		sum += mid.Shelf().Look(&item)
		box.Put(&boxed)
	}
	mid.Each(n, func(i int) { Sink = store.Item{Data: [8]int{i}} })
	return sum
}
-- store/store_test.go --
package store

func keep(n int) {
	for range n {
		Kept = new(Item)
	}
}
-- store/outer_test.go --
package store_test

import ("m/mid"; "m/store")

func look() int { return mid.Shelf().Look(&store.Item{}) }
`

func TestColdCachedAndVetAgree(t *testing.T) {
	perflint := testenv.Build(t, "perflint")
	w := newWorld(t, program)
	w.age()
	findings := func(cache, name string, args ...string) []string {
		cmd := exec.Command(name, append(args, "-json", "-hot=all", "./...")...)
		cmd.Dir = w.dir
		cmd.Env = append(cmd.Environ(), "PERFLINT_CACHE="+cache)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", cmd, err, out)
		}
		return diagnostics(t, out)
	}
	var last []string
	for _, edit := range []struct{ file, old, new string }{
		{"app/app.go", "", ""},
		{"store/store.go", "{ return item", "{ Kept = item; return item"},
		{"store/store.go", "_ = v", "b.last = v"},
		{"store/store.go", "type Item struct{ Data [8]int }", "type Item struct{ Data, More [8]int }"},
		{"mid/mid.go", "for i := range n {", "if i := n; i > 0 {"},
		{"app/app.go", "var Sink", "\nvar Sink"},
		{"store/store.go", "Kept = item; ", ""},
	} {
		w.edit(edit.file, edit.old, edit.new)
		cold := findings(t.TempDir(), perflint)
		if slices.Equal(cold, last) {
			t.Errorf("%v changes no finding", edit)
		}
		last = cold
		for host, got := range map[string][]string{
			"cached": findings(w.cache, perflint),
			"vet":    findings(w.cache, "go", "vet", "-vettool="+perflint),
		} {
			if !slices.Equal(got, cold) {
				t.Errorf("after %v\n%s:\n%s\ncold:\n%s", edit, host, strings.Join(got, "\n"), strings.Join(cold, "\n"))
			}
		}
	}
}

// diagnostics flattens a sequence of go/analysis's JSON trees.
func diagnostics(t *testing.T, out []byte) (lines []string) {
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var tree map[string]map[string][]struct{ Posn, Message string }
		if err := decoder.Decode(&tree); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		for byCheck := range maps.Values(tree) {
			for _, d := range slices.Concat(slices.Collect(maps.Values(byCheck))...) {
				lines = append(lines, d.Posn+": "+d.Message)
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func TestRealFactsOutlastHarmlessEdits(t *testing.T) {
	w := newWorld(t, program)
	w.driver = New(analyzers.Suite.Recorders)
	digests := func() (all []Hash) {
		req := w.complete(Request{})
		runs, _, err := w.driver.planAll(t.Context(), &req)
		w.must(err)
		runs[0].execute(func() {})
		for _, n := range runs[0].nodes {
			all = append(all, n.digest)
		}
		return all
	}
	before := digests()
	w.edit("store/store.go", "type Item", "// More.\n\nfunc first() *Item { return new(Item) }\n\ntype Item")
	w.edit("mid/mid.go", "\tfor i", "\n\n\t\tfor i")
	if after := digests(); !slices.Equal(before, after) || before[0] == (Hash{}) {
		t.Errorf("summaries changed from %x to %x", before, after)
	}
}

// The key of a summary leaves settings out, so that they never make dependencies be analysed again.
func TestFactsNeedNoSettings(t *testing.T) {
	var visit func(root, a *analysis.Analyzer)
	visit = func(root, a *analysis.Analyzer) {
		if a == settings.Analyzer {
			t.Errorf("%s has facts and requires settings", root)
		}
		for _, required := range a.Requires {
			visit(root, required)
		}
	}
	for _, a := range newSuite(analyzers.Suite.Recorders).withFacts {
		visit(a, a)
	}
}

// The library has vendored imports, cgo packages and tables.
func TestLibrary(t *testing.T) {
	w := newWorld(t, "-- p.go --\npackage p\nimport (\"net\"; \"os/user\"; \"unicode\")\nvar sized = struct{ net.TCPAddr; user.Group; unicode.RangeTable }{}\n")
	w.driver = New(append(w.driver.suite.checks, analyzers.Suite.Recorders...))
	w.want(Request{Env: []string{"GOARCH=" + runtime.GOARCH}}, fmt.Sprint("p.go:3 ", unsafe.Sizeof(struct {
		net.TCPAddr
		user.Group
		unicode.RangeTable
	}{}), "B"))
}
