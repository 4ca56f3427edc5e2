package lsp

import (
	"encoding/json"
	"slices"
)

// A document is an open Go file.
type document struct {
	documentVersion
	path    string
	text    *text
	touched int // the server's generation at the last edit

	// moves are the edits that gopls has not yet published diagnostics for.
	moves []move

	marks    []mark // at their places in text, whichever version they were found in
	analysed int    // the generation in which they were

	hints    []hint // like marks
	answered int    // the generation of the worker's last result, even if that was an error

	fixers []chan<- []textEdit // requests that wait for the edits of fix-all
}

// A mark is a finding as the editor sees it. Its edits hold only for the text that was analysed.
type mark struct {
	Diagnostic diagnostic
	FixTitle   string
	Fix        []textEdit
	Ignore     []textEdit
}

func (d *document) diagnostics() []diagnostic {
	list := make([]diagnostic, len(d.marks))
	for i, m := range d.marks {
		list[i] = m.Diagnostic
	}
	return list
}

// maxMoves bounds document.moves when there is no gopls, or a silent one.
const maxMoves = 1000

// apply edits the text and says what moved.
func (d *document) apply(c contentChange) move {
	old := d.text
	start, end := 0, len(old.content)
	if c.Range != nil {
		start = old.offset(c.Range.Start)
		end = max(start, old.offset(c.Range.End))
	}
	d.text = newText(old.content[:start]+c.Text+old.content[end:], old.encoding)

	// Editors resend unchanged text around an edit, up to the whole file.
	prefix, suffix := common(old.content[start:end], c.Text)
	m := move{d.Version, old.span(start+prefix, end-suffix), d.text.position(start + len(c.Text) - suffix)}
	d.moves = append(d.moves[max(0, len(d.moves)-maxMoves):], m)
	return m
}

// follow carries d's marks through a move in the document edited, which may be another one, and
// reports whether any changed. A mark whose own text was edited is dropped.
func (d *document) follow(edited *document, m move) (changed bool) {
	shift := func(s *span) {
		to := m.shift(*s)
		changed, *s = changed || to != *s, to
	}
	if d == edited {
		count := len(d.marks)
		d.marks = slices.DeleteFunc(d.marks, func(k mark) bool { return m.alters(k.Diagnostic.Range) })
		changed = len(d.marks) != count
		d.hints = slices.DeleteFunc(d.hints, func(h hint) bool { return m.alters(h.Range) })
		for i := range d.hints {
			d.hints[i].Range = m.shift(d.hints[i].Range)
		}
	}
	for i := range d.marks {
		own := &d.marks[i].Diagnostic
		if d == edited {
			shift(&own.Range)
		}
		own.Related = slices.Clone(own.Related) // pending responses share the old list
		for j, step := range own.Related {
			if step.Location.URI == edited.URI {
				shift(&own.Related[j].Location.Range)
			}
		}
	}
	return changed
}

// A move is what an edit does to positions: the text in old is replaced by some that ends at newEnd.
type move struct {
	version int // that the edit leads to
	old     span
	newEnd  position
}

func (m move) alters(s span) bool { return m.old.Start.before(s.End) && s.Start.before(m.old.End) }

func (m move) shift(s span) span {
	if !m.old.Start.before(s.End) && s.Start.before(m.old.End) {
		return s
	}
	return span{m.shiftPosition(s.Start), m.shiftPosition(s.End)}
}

func (m move) shiftPosition(p position) position {
	switch {
	case p.before(m.old.Start):
		return p
	case p.before(m.old.End):
		return m.newEnd
	case p.Line == m.old.End.Line:
		return position{m.newEnd.Line, m.newEnd.Character + p.Character - m.old.End.Character}
	}
	return position{p.Line + m.newEnd.Line - m.old.End.Line, p.Character}
}

// A foreign is a set of gopls's diagnostics for one version of a file.
type foreign struct {
	version     int
	diagnostics []json.RawMessage
}

// at returns the diagnostics at their places in d's current text. Publishing ours means publishing
// them again, and an editor that had moved them with the text would see them jump back.
func (f foreign) at(d *document) []json.RawMessage {
	first := slices.IndexFunc(d.moves, func(m move) bool { return m.version > f.version })
	if first < 0 {
		return slices.Clone(f.diagnostics)
	}
	shift := func(data []byte) []byte {
		s, err := decode[span](data)
		if err != nil {
			return data
		}
		for _, m := range d.moves[first:] {
			s = m.shift(s)
		}
		return encode(s)
	}
	list := make([]json.RawMessage, len(f.diagnostics))
	for i, data := range f.diagnostics {
		list[i] = rewrite(data, shift, "range")
	}
	return list
}
