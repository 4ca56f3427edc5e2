package rewrite

import (
	"go/format"
	"go/token"
	"strings"
)

// maxRespaced bounds the statement that is formatted for one fix, which keeps the fixes of a huge
// statement linear.
const maxRespaced = 4096

// respace gives the new text gofmt's spaces around operators, which depend on how deeply an
// expression is nested: f(a + b), but f(a+b, c). The alignment of neighbouring lines is left alone,
// because fixes that changed it would conflict with each other.
func (f *Fix) respace() {
	unit := StatementAround(f.around(f.edits))
	if unit.Node() == nil {
		return
	}
	pos, end := unit.Node().Pos(), unit.Node().End()
	if end-pos > maxRespaced || pos > f.edits[0].pos || end < f.edits[len(f.edits)-1].end {
		return
	}
	var raw strings.Builder
	var starts []int // of the edits in raw
	for from, piece := range f.splice(unit.Node(), f.edits) {
		if from == inserted {
			starts = append(starts, raw.Len())
		}
		raw.WriteString(piece)
	}
	changes := spaceChanges(raw.String())
	// Text that the fix keeps is respaced only if its author cares for gofmt.
	between := len(changes) > 0 && len(spaceChanges(f.src.Text(unit.Node()))) == 0
	for i := len(changes) - 1; i >= 0; i-- {
		f.changeSpace(changes[i], starts, between)
	}
}

// A spaceChange adds or removes one space at an offset.
type spaceChange struct {
	offset, remove int
	text           string
}

// changeSpace applies c to the edit whose text it falls in. Between two edits it may make a new one.
func (f *Fix) changeSpace(c spaceChange, starts []int, between bool) {
	for i := len(starts) - 1; i >= 0; i-- {
		e, offset := &f.edits[i], c.offset-starts[i]
		switch {
		case offset < 0:
			continue
		case offset+c.remove <= len(e.text):
			e.text = e.text[:offset] + c.text + e.text[offset+c.remove:]
		case between && i < len(starts)-1:
			pos := e.end + token.Pos(offset-len(e.text))
			f.ReplaceRange(pos, pos+token.Pos(c.remove), c.text)
		}
		return
	}
}

// spaceChanges lists where gofmt would add or remove a single space. It returns nil if gofmt would
// change more than white space.
func spaceChanges(from string) (changes []spaceChange) {
	formatted, err := format.Source([]byte(from))
	if err != nil {
		return nil
	}
	to := string(formatted)
	blank := func(s string) string { return s[:len(s)-len(strings.TrimLeft(s, " \t\r\n"))] }
	for i, j := 0, 0; i < len(from) && j < len(to); i, j = i+1, j+1 {
		have, want := blank(from[i:]), blank(to[j:])
		if have+want == " " {
			changes = append(changes, spaceChange{i, len(have), want})
		}
		i, j = i+len(have), j+len(want)
		if i < len(from) && j < len(to) && from[i] != to[j] {
			return nil
		}
	}
	return changes
}
