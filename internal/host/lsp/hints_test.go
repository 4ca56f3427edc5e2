package lsp

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/perflint/perflint/internal/testing/testenv"
)

const allocating = `
-- go.mod --
module example.com/m

go 1.26
-- m.go --
package m

type pair struct{ a, b int64 }

var kept *pair

// Keep keeps.
func Keep(n int64) { /* 😀 */ kept = &pair{a: n} }

func Use() { Keep(1) }
`

func TestHints(t *testing.T) {
	t.Run("alone", func(t *testing.T) {
		e := launch(t, project(t, allocating), testenv.Build(t, "perflint"), "lsp")
		e.initialize(fields{}, nil)
		testHints(e)
	})
	t.Run("with gopls", func(t *testing.T) {
		testenv.Host(t, "gopls")
		e := launch(t, project(t, allocating), testenv.Build(t, "perflint-gopls"))
		e.initialize(fields{}, fields{"hints": fields{"parameterNames": true}})
		testHints(e)
		e.write("perflint.toml", "")
		e.awaitLabels("gopls's hint beside ours", func(labels []string) bool {
			return slices.Contains(labels, `"alloc 16 B"`) && slices.ContainsFunc(labels, func(l string) bool { return strings.Contains(l, "n:") })
		})
		if hover := e.hover("m.go", "Keep(1)"); !has(hover, "Keep keeps") || !has(hover, "allocates") {
			t.Errorf("the hover lacks one of its parts: %s", hover)
		}
	})
}

func testHints(e *editor) {
	e.open("m.go")
	e.awaitLabels("a hint", func(labels []string) bool { return slices.Contains(labels, `"alloc 16 B"`) })
	if hints := e.inlayHints(); !slices.ContainsFunc(hints, func(h shownHint) bool { return h.Position == e.find("m.go", "&pair{a: n}").End }) {
		e.t.Errorf("no hint after the literal: %s", encode(hints))
	}
	if hover := e.hover("m.go", "&pair"); !has(hover, "because") || !has(hover, "hidden") {
		e.t.Errorf("hover: %s", hover)
	}

	// Hints follow unsaved text.
	none := func(labels []string) bool {
		return !slices.ContainsFunc(labels, func(l string) bool { return strings.Contains(l, "alloc") })
	}
	e.replace("m.go", "kept = &pair", "_ = &pair")
	e.awaitLabels("no allocation", none)
	e.replace("m.go", "_ = &pair", "kept = &pair")
	e.awaitLabels("the hint again", func(labels []string) bool { return !none(labels) })

	e.write("perflint.toml", "[editor]\nhints = false")
	e.awaitLabels("hints to be off", none)
}

type shownHint struct {
	Position position
	Label    json.RawMessage
}

func (e *editor) inlayHints() []shownHint {
	whole := span{End: e.find("m.go", "Keep(1) }").End}
	return call[[]shownHint](e, "textDocument/inlayHint", fields{"textDocument": e.document("m.go"), "range": whole})
}

// awaitLabels asks for hints until they satisfy ok.
func (e *editor) awaitLabels(what string, ok func([]string) bool) {
	e.t.Helper()
	var labels []string
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(50 * time.Millisecond) {
		labels = nil
		for _, h := range e.inlayHints() {
			labels = append(labels, string(h.Label))
		}
		if ok(labels) {
			return
		}
	}
	e.t.Fatalf("waiting for %s: the labels are %s", what, labels)
}
