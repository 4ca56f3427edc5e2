package driver

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync/atomic"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/codec"
)

var (
	editCount = flag.Int("edits", 100, "how many random edits to make")
	editSeed  = flag.Uint64("seed", 1, "of the random edits")
	editBatch = flag.Int("batch", 1, "compare with a fresh analysis only after so many edits of real code")
	editedDir = flag.String("package", "", "the `folder` of a package for TestRandomEditsOfRealCode, which leaves it unchanged")
)

// A census is a check that counts the package-level objects that are analysed, and those that are there.
type census struct{ covered, all atomic.Int64 }

func (c *census) checks() []*analysis.Analyzer {
	return append(slices.Clip(analyzers.Suite.Recorders), &analysis.Analyzer{
		Name: "census", Requires: []*analysis.Analyzer{survey.Analyzer}, ResultType: reflect.TypeFor[*check.Record](),
		Run: func(pass *analysis.Pass) (any, error) {
			for _, name := range pass.Pkg.Scope().Names() {
				if c.all.Add(1); pass.ResultOf[survey.Analyzer].(*survey.Survey).Covers(pass.Pkg.Scope().Lookup(name).Pos()) {
					c.covered.Add(1)
				}
			}
			return new(check.Record), nil
		},
	})
}

// wholeDriver keeps no records, and so analyses every body of a package that it has not seen.
// It analyses dependencies whole too, and shares no summaries with other drivers.
func wholeDriver() *Driver {
	d := New(analyzers.Suite.Recorders)
	d.suite.surveyed, d.suite.lazy, d.suite.salt = false, false, keyOf("whole", d.suite.salt)
	return d
}

// answer runs a request, and drops what a run may record without being asked.
func answer(t *testing.T, d *Driver, req Request) []Package {
	t.Helper()
	packages, err := d.Run(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	for i := range packages {
		packages[i].Findings = slices.DeleteFunc(packages[i].Findings, func(f finding.Finding) bool {
			comesWithNotes := f.Rule.IsNote() || f.Rule.IsTuning() && f.Heat.Level != finding.Hot
			isInTestHelper := f.Heat.Cold == finding.TestCode && !is.TestFileName(f.Span.File)
			return comesWithNotes && !req.Extras.Notes ||
				f.Heat.Cold == finding.Generated && !req.Extras.Generated ||
				isInTestHelper && !req.Extras.Tests
		})
	}
	return packages
}

// difference shows the lines that only one of two answers has. It is empty if they are the same.
func difference(got, want []Package) (report string) {
	if bytes.Equal(codec.Encode(&got), codec.Encode(&want)) {
		return ""
	}
	lines := func(packages []Package) (lines []string) {
		for _, p := range packages {
			lines = append(lines, fmt.Sprint(p.ID, p.Incomplete, p.Errors))
			for _, f := range p.Findings {
				text, _ := json.Marshal(f)
				lines = append(lines, string(text))
			}
		}
		return lines
	}
	list := func(label string, these, others []string) {
		for _, line := range these {
			if !slices.Contains(others, line) {
				report += "\n" + label + line
			}
		}
	}
	list("incremental: ", lines(got), lines(want))
	list("fresh:       ", lines(want), lines(got))
	return "the answers differ" + report
}

// TestRandomEdits compares the command and the editor with a fresh analysis after each edit.
func TestRandomEdits(t *testing.T) {
	const unseen = "//go:build never\n\npackage p\n"
	w := newWorld(t, "-- app/unseen.go --\n"+unseen+"-- lib/unseen.go --\n"+unseen)
	PaceServer()
	var count census
	var m *randomModule
	var saved map[string]string
	var extras finding.Extras
	editor, fresh, sound := New(count.checks()), wholeDriver(), 0
	for i := range *editCount {
		if i%250 == 0 {
			m = newRandomModule(*editSeed + uint64(i))
		}
		if i%25 == 0 {
			extras = oneOf(m, []finding.Extras{{}, {}, {Notes: true}, {Generated: true}, finding.AllExtras})
		}
		kind := m.edit()
		for m.IntN(4) == 0 { // a commit holds several
			kind += ", " + m.edit()
		}
		source, unsaved := m.source(), map[string][]byte{}
		for name := range saved {
			if _, ok := source[name]; !ok {
				w.must(os.Remove(w.path(name)))
			}
		}
		for name, text := range source {
			if text != saved[name] {
				unsaved[w.path(name)] = []byte(text)
			}
		}
		whole := w.complete(Request{Tests: true, Extras: extras})
		open := whole
		open.Overlay, open.Patterns = unsaved, []string{w.path("app/types.go"), w.path("app/fixtures.go")}
		if name := oneOf(m, sourceFiles); source[name] != "" && saved != nil {
			open.Patterns = append(open.Patterns, w.path(name))
		}
		var inEditor []Package
		if saved != nil {
			inEditor = answer(t, editor, open)
		}
		for name, text := range unsaved {
			w.must(os.MkdirAll(filepath.Dir(name), 0o777))
			w.must(os.WriteFile(name, text, 0o666))
		}
		w.age()
		fromCommand := answer(t, New(count.checks()), whole)

		// A file of another build is part of every key, so a new one defeats the cache.
		whole.Overlay = map[string][]byte{}
		for _, dir := range []string{"app", "lib"} {
			whole.Overlay[w.path(dir+"/unseen.go")] = fmt.Appendf(nil, "%s// %d\n", unseen, i)
		}
		open.Overlay = whole.Overlay
		want := answer(t, fresh, whole)
		if diff := difference(fromCommand, want); diff != "" {
			t.Fatalf("edit %d (%s), command: %s\n%s", i, kind, diff, changes(saved, source))
		}
		isSound := !slices.ContainsFunc(want, func(p Package) bool { return p.Incomplete })
		if isSound {
			sound, want = sound+1, only(want, open.Patterns)
		} else { // which package is told of an error depends on which are asked for
			want = answer(t, fresh, open)
		}
		if diff := difference(inEditor, want); saved != nil && diff != "" {
			t.Fatalf("edit %d (%s), editor: %s\n%s", i, kind, diff, changes(saved, source))
		}
		saved = source
	}
	share := float64(count.covered.Load()) / float64(count.all.Load())
	t.Logf("%d of %d versions compiled; an analysis covered %.0f%% of its package on average", sound, *editCount, 100*share)
	if sound < *editCount*2/3 || share > 0.6 {
		t.Error("that is too little to test incremental analysis")
	}
}

// only returns what packages hold of the named files.
func only(packages []Package, names []string) (kept []Package) {
	for _, p := range packages {
		p.Files = slices.DeleteFunc(p.Files, func(f File) bool { return !slices.Contains(names, f.Name) })
		p.Findings = slices.DeleteFunc(p.Findings, func(f finding.Finding) bool { return !slices.Contains(names, f.Span.File) })
		if len(p.Files) > 0 {
			kept = append(kept, p)
		}
	}
	return kept
}

func changes(before, after map[string]string) (report string) {
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if before[name] != after[name] {
			report += fmt.Sprintf("-- %s, before --\n%s-- after --\n%s", name, before[name], after[name])
		}
	}
	return report
}

// TestRandomEditsOfRealCode takes statements out of a real package, and puts them back. An odd seed
// asks for notes, which take more bodies.
func TestRandomEditsOfRealCode(t *testing.T) {
	if *editedDir == "" {
		t.Skip("needs -package")
	}
	t.Setenv("PERFLINT_CACHE", t.TempDir())
	var count census
	editor, fresh, random := New(count.checks()), wholeDriver(), rand.New(rand.NewPCG(*editSeed, 0))
	req := Request{Dir: *editedDir, Patterns: []string{"."}, Extras: finding.Extras{Notes: *editSeed%2 == 1, Generated: true}, Overlay: map[string][]byte{}}
	var cuts []finding.Edit
	for _, file := range answer(t, editor, req)[0].Files {
		content, err := os.ReadFile(file.Name)
		if err != nil {
			t.Fatal(err)
		}
		req.Overlay[file.Name] = content
		cuts = append(cuts, statementsOf(file.Name, content)...)
	}
	saved := maps.Clone(req.Overlay)
	for i := 0; i < *editCount; {
		cut := cuts[random.IntN(len(cuts))]
		before := req.Overlay[cut.File]
		req.Overlay[cut.File] = slices.Concat(saved[cut.File][:cut.Start], saved[cut.File][cut.End:])
		got := answer(t, editor, req)
		if (i+1)%*editBatch == 0 {
			if diff := difference(got, answer(t, fresh, req)); diff != "" {
				t.Fatalf("edit %d, without %q in %s: %s", i, saved[cut.File][cut.Start:cut.End], cut.File, diff)
			}
		}
		if got[0].Incomplete {
			req.Overlay[cut.File] = before
		} else {
			i++
		}
	}
	t.Logf("an analysis covered %d%% of the package on average", 100*count.covered.Load()/count.all.Load())
}

// statementsOf returns the ranges of the statements that a file can likely do without.
func statementsOf(name string, content []byte) (ranges []finding.Edit) {
	file, _ := parser.ParseFile(token.NewFileSet(), name, content, parser.SkipObjectResolution)
	for n := range ast.Preorder(file) {
		block, ok := n.(*ast.BlockStmt)
		if !ok {
			continue
		}
		for _, s := range block.List {
			if assign, ok := s.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE || is.A[*ast.DeclStmt](s) {
				continue
			}
			ranges = append(ranges, finding.Edit{File: name, Start: int(s.Pos() - file.FileStart), End: int(s.End() - file.FileStart)})
		}
	}
	return ranges
}
