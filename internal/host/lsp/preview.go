package lsp

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// A package's tests can be several times its size, and seldom change its findings: only a benchmark
// may make some hot. So the folder being edited is first analysed without them. What they added the
// last time stays on the screen until they have been analysed again, and nothing flickers.

// previewFrom is the size of a folder's tests, in bytes, at which a preview pays.
const previewFrom = 64 << 10

func isTest(path string) bool { return strings.HasSuffix(path, "_test.go") }

// previews reports whether the folder of the file being edited is worth a preview.
func (a *analysis) previews(edited string) bool {
	dir := filepath.Dir(edited)
	if !a.base.Tests || isTest(edited) || a.misleading[dir] {
		return false
	}
	entries, _ := os.ReadDir(dir)
	var size int64
	for _, entry := range entries {
		if isTest(entry.Name()) {
			if info, err := entry.Info(); err == nil {
				size += info.Size()
			}
		}
	}
	return size >= previewFrom
}

// previewed sends a preview of dir and returns its full result.
func (a *analysis) previewed(ctx context.Context, dir string) result {
	without := *a
	without.tests = false
	preview := without.folder(ctx, dir)
	maps.DeleteFunc(preview.Files, func(uri documentURI, _ fileResult) bool { return isTest(string(uri)) })
	preview.Preview, preview.Notice = true, a.notices[dir] // news of faults waits for the full result
	a.send(ctx, dir, preview)

	full := a.folder(ctx, dir)
	for uri, early := range preview.Files {
		switch final := full.Files[uri]; {
		case early.Broken || ctx.Err() != nil:
		case final.Broken: // only the tests do not compile
			delete(full.Files, uri)
		case compare(early.Marks, final.Marks):
			a.misleading[dir] = true
		}
	}
	return full
}

// compare flags the final marks that tests added or reworded, and reports whether they took any away.
func compare(early, final []mark) (lost bool) {
	previewed := byPlace(early)
	for i, m := range final {
		final[i].ByTests = !slices.ContainsFunc(previewed[m.place()], func(d diagnostic) bool { return reflect.DeepEqual(d, m.Diagnostic) })
	}
	kept := byPlace(final)
	return slices.ContainsFunc(early, func(m mark) bool { return kept[m.place()] == nil })
}

// withPreview returns the marks to show for a preview: its own, and those that tests gave before.
func withPreview(old, preview []mark) []mark {
	var marks []mark
	for _, m := range old {
		if m.ByTests {
			marks = append(marks, mark{Diagnostic: m.Diagnostic, ByTests: true}) // its edits are stale
		}
	}
	kept := byPlace(marks)
	marks = append(marks, slices.DeleteFunc(preview, func(m mark) bool { return kept[m.place()] != nil })...)
	slices.SortStableFunc(marks, func(a, b mark) int { return a.Diagnostic.Range.Start.compare(b.Diagnostic.Range.Start) })
	return marks
}

// A place identifies a finding whatever its wording.
type place struct {
	span span
	rule string
}

func (m mark) place() place { return place{m.Diagnostic.Range, m.Diagnostic.Code} }

func byPlace(marks []mark) map[place][]diagnostic {
	index := map[place][]diagnostic{}
	for _, m := range marks {
		index[m.place()] = append(index[m.place()], m.Diagnostic)
	}
	return index
}
