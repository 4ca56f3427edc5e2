package output

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/findings/finding"
)

// TestHunks checks that applying a fix's hunks by lines gives what applying its edits does.
func TestHunks(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := func(n int) string {
		var b strings.Builder
		for range random.IntN(n) {
			b.WriteByte("ab\n"[random.IntN(3)])
		}
		return b.String()
	}
	for range 5000 {
		old, fix := text(30), &finding.Fix{}
		want, done := "", 0
		for start := random.IntN(9); start <= len(old); start = done + random.IntN(9) + 1 {
			e := finding.Edit{File: "f", Start: start, End: min(start+random.IntN(4), len(old)), New: text(5)}
			fix.Edits, want, done = append(fix.Edits, e), want+old[done:start]+e.New, e.End
		}
		want += old[done:]
		got := splitLines(old)
		for _, h := range slices.Backward(sources{"f": newSource(old)}.hunks(fix)) {
			got = slices.Replace(got, h.Line-1, h.Line-1+len(h.Removed), h.Added...)
		}
		if !slices.Equal(got, splitLines(want)) {
			t.Fatalf("%q with %+v: got %q, want %q", old, fix.Edits, got, want)
		}
	}
}

func TestHunksOfChangedFile(t *testing.T) {
	fix := &finding.Fix{Edits: []finding.Edit{{File: "f", Start: 5, End: 9}}}
	if got := (sources{"f": newSource("a\n")}).hunks(fix); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestHunksLeaveOutEditsThatChangeNothing(t *testing.T) {
	files := sources{"a.go": newSource("import \"fmt\"\n\nvar x = 1\n")}
	hunks := files.hunks(&finding.Fix{Edits: []finding.Edit{{File: "a.go", Start: 7, End: 12, New: `"fmt"`}, {File: "a.go", Start: 22, End: 23, New: "2"}}})
	if len(hunks) != 1 || hunks[0].Line != 3 {
		t.Errorf("got %+v", hunks)
	}
}
