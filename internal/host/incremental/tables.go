package incremental

import (
	"bytes"
	"cmp"
	"go/token"
	"iter"
	"maps"
	"slices"

	"github.com/perflint/perflint/internal/code/survey"
)

// A Question was put to a survey.Table.
type Question struct {
	Key    key
	Detail survey.Detail
}

func sortedQuestions(questions []Question) []Question {
	return slices.Compact(slices.SortedFunc(slices.Values(questions), func(a, b Question) int {
		return cmp.Or(bytes.Compare(a.Key[:], b.Key[:]), cmp.Compare(a.Detail, b.Detail))
	}))
}

// keptNotes visits the notes under a key that are outside the focus, each with its Decl as it is now.
func (u *Update) keptNotes(k key) iter.Seq2[located, note] {
	return func(yield func(located, note) bool) {
		for was, n := range u.notes().under(k) {
			if d := u.now.decls[was.ID]; d != nil && !u.inFocus(d) && !yield(located{d, was.file}, n) {
				return
			}
		}
	}
}

// notesOutside is survey.Part.Notes.
func (r *Round) notesOutside(table, name string, detail survey.Detail) (notes []survey.Note) {
	if r.Whole() {
		return nil
	}
	for d, n := range r.keptNotes(keyOf(table, name)) {
		if detail == survey.Notes { // only then does the asker get a position
			r.setLines(d.file)
		}
		notes = append(notes, survey.Note{Pos: r.Syntax[d.file].FileStart + token.Pos(d.Start+n.offset), Value: string(n.value)})
		if detail == survey.Presence {
			break
		}
	}
	return notes
}

// A sourcedValue is a note without its position, which findings track by themselves.
type sourcedValue struct{ decl, value string }

// answers holds notes by key.
type answers map[key][]sourcedValue

func (a answers) add(d *Decl) {
	for n := range d.Notes.all() {
		a[n.key] = append(a[n.key], sourcedValue{d.ID, string(n.value)})
	}
}

// valuesWith returns the distinct values of some notes under a key and of those that are kept.
func (u *Update) valuesWith(k key, notes []sourcedValue) set {
	values := set{}
	for _, n := range notes {
		values[n.value] = true
	}
	for _, n := range u.keptNotes(k) {
		values[string(n.value)] = true
	}
	return values
}

// changedAnswers returns a test for whether the results in focus change the answer to a question.
func (u *Update) changedAnswers() func(Question) bool {
	before, now := answers{}, answers{}
	for _, d := range u.removed {
		before.add(d)
	}
	for id := range u.focus {
		if now.add(u.now.decls[id]); u.before.decls[id] != nil {
			before.add(u.before.decls[id])
		}
	}
	coarsest := map[key]survey.Detail{} // at which a question about a key has another answer
	for _, keys := range []answers{before, now} {
		for k := range keys {
			if coarsest[k] != 0 || slices.Equal(before[k], now[k]) {
				continue
			}
			switch old, values := u.valuesWith(k, before[k]), u.valuesWith(k, now[k]); {
			case len(old) == 0 || len(values) == 0:
				coarsest[k] = survey.Presence
			case !maps.Equal(old, values):
				coarsest[k] = survey.Values
			default:
				coarsest[k] = survey.Notes
			}
		}
	}
	return func(q Question) bool { return coarsest[q.Key] != 0 && q.Detail >= coarsest[q.Key] }
}
