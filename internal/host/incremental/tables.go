package incremental

import (
	"cmp"
	"slices"

	"github.com/perflint/perflint/internal/code/survey"
)

// A Question was put to a survey.Table.
type Question struct {
	Table, Key string
	Detail     survey.Detail
}

func sortedQuestions(questions []Question) []Question {
	return slices.Compact(slices.SortedFunc(slices.Values(questions), func(a, b Question) int {
		return cmp.Or(cmp.Compare(a.Table, b.Table), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Detail, b.Detail))
	}))
}

type tableKey struct{ table, key string }

// A sourcedValue is a note without its position, which findings track by themselves.
type sourcedValue struct{ decl, value string }

// answers holds the notes under some keys, in source order.
type answers map[tableKey][]sourcedValue

func notesUnder(keys map[tableKey]bool, files []*File) answers {
	found := answers{}
	for _, f := range files {
		for _, d := range f.Decls {
			for _, n := range d.Notes {
				if key := (tableKey{n.Table, n.Key}); keys[key] {
					found[key] = append(found[key], sourcedValue{d.ID, n.Value})
				}
			}
		}
	}
	return found
}

func (a answers) values(key tableKey) (values []string) {
	for _, note := range a[key] {
		values = append(values, note.value)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// changedAnswers returns a test for whether the results in focus change the answer to a question.
func (u *Update) changedAnswers() func(Question) bool {
	keys := map[tableKey]bool{}
	touch := func(d *Decl) {
		for _, n := range d.Notes {
			keys[tableKey{n.Table, n.Key}] = true
		}
	}
	for _, d := range u.removed {
		touch(d)
	}
	for id := range u.focus {
		if d, was := u.now.decls[id], u.before.decls[id]; was == nil {
			touch(d)
		} else if !slices.Equal(d.Notes, was.Notes) {
			touch(d)
			touch(was)
		}
	}
	if len(keys) == 0 {
		return func(Question) bool { return false }
	}
	before, now := notesUnder(keys, u.old.Files), notesUnder(keys, u.files)
	return func(q Question) bool {
		key := tableKey{q.Table, q.Key}
		switch {
		case !keys[key]:
			return false
		case q.Detail == survey.Presence:
			return (before[key] == nil) != (now[key] == nil)
		case q.Detail == survey.Values:
			return !slices.Equal(before.values(key), now.values(key))
		}
		return !slices.Equal(before[key], now[key])
	}
}

// askersOfNotes returns the Decls that asked for the very notes that the edited code gave.
func (u *Update) askersOfNotes() (askers []*Decl) {
	keys := map[tableKey]bool{}
	for id := range u.edited {
		for _, n := range u.now.decls[id].Notes {
			keys[tableKey{n.Table, n.Key}] = true
		}
	}
	for _, f := range u.files {
		for _, d := range f.Decls {
			if slices.ContainsFunc(d.Asked, func(q Question) bool { return q.Detail == survey.Notes && keys[tableKey{q.Table, q.Key}] }) {
				askers = append(askers, d)
			}
		}
	}
	return askers
}
