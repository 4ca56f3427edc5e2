package survey

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"sync"
)

// A Table gathers notes from all declarations of a package, and files them by key.
//
// When an edit changes an answer that was given, the whole package is analysed again, unless the
// question came through [Table.For]. That is rarer for Has than for Values, and for Values than for Notes.
type Table struct {
	*contents
	asker token.Pos
}

type contents struct {
	survey *Survey
	name   string
	fresh  func() []Entry // from the declarations that the survey covers
	byKey  func() map[string][]Note

	mu    sync.Mutex
	asked map[Question]Detail
}

// A Question is about a key, on behalf of the declaration at Asker or, without one, of any.
type Question struct {
	Key   string
	Asker token.Pos
}

// A Note is what one position contributes to a key.
type Note struct {
	Pos   token.Pos // its syntax may be absent, so it serves only to point the user there
	Value string
}

// An Entry is a Note with its key.
type Entry struct {
	Key string
	Note
}

// A Noter adds a note. Of equal ones in a declaration only the first counts. Neither key nor value may depend on positions or on the bodies of other
// declarations, except through Survey.Key, Survey.Body and facts.
type Noter func(pos token.Pos, key, value string)

// A Detail says how much was asked about a key.
type Detail uint8

// Each includes those before it.
const (
	Presence Detail = iota + 1
	Values
	Notes
)

// Table returns the table of that name, which fill fills when it is first needed. Notes in test
// files are dropped: tests never change what is found in other files.
//
// Create a table on every run of its analyzer, whether or not it will be asked.
func (s *Survey) Table(name string, fill func(Noter)) *Table {
	return s.TableWithBenchmarks(name, func(note Noter) {
		fill(func(pos token.Pos, key, value string) {
			if !s.inTestFile(pos) {
				note(pos, key, value)
			}
		})
	})
}

// TableWithBenchmarks is like Table, but keeps notes in test files. Of the functions there, only
// those that mention testing.B or testing.PB may have any, since the others may not be analysed.
func (s *Survey) TableWithBenchmarks(name string, fill func(Noter)) *Table {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t := s.tables[name]; t != nil {
		return t
	}
	t := &Table{contents: &contents{survey: s, name: name, asked: map[Question]Detail{}}}
	t.fresh = sync.OnceValue(func() (entries []Entry) {
		fill(func(pos token.Pos, key, value string) {
			if s.Covers(pos) {
				entries = append(entries, Entry{key, Note{pos, value}})
			}
		})
		slices.SortFunc(entries, func(a, b Entry) int {
			return cmp.Or(cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.Key, b.Key), cmp.Compare(a.Value, b.Value))
		})
		return s.withoutRepeats(entries)
	})
	t.byKey = sync.OnceValue(t.index)
	s.tables[name] = t
	return t
}

// withoutRepeats keeps, of the sorted entries, the first of those that are equal in one declaration.
func (s *Survey) withoutRepeats(entries []Entry) []Entry {
	var decl ast.Decl
	var seen map[[2]string]bool
	return slices.DeleteFunc(entries, func(e Entry) bool {
		if decl == nil || e.Pos >= decl.End() {
			decl, seen = s.declAt(e.Pos), map[[2]string]bool{}
		}
		repeats := seen[[2]string{e.Key, e.Value}]
		seen[[2]string{e.Key, e.Value}] = true
		return repeats
	})
}

func (t *Table) index() map[string][]Note {
	byKey := map[string][]Note{}
	for _, e := range t.fresh() {
		byKey[e.Key] = append(byKey[e.Key], e.Note)
	}
	return byKey
}

// For returns t for questions whose answers matter only to the findings of the declaration at pos.
// They must not be remembered for another.
func (t *Table) For(pos token.Pos) *Table { return &Table{t.contents, pos} }

func (t *Table) ask(key string, detail Detail) []Note {
	notes := t.byKey()[key]
	if part := t.survey.part; part != nil {
		notes = append(part.Notes(t.name, key, detail), notes...)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	question := Question{key, t.asker}
	t.asked[question] = max(t.asked[question], detail)
	return notes
}

// Has reports whether there is a note under key.
func (t *Table) Has(key string) bool { return len(t.ask(key, Presence)) > 0 }

// Values returns the distinct values under key, sorted.
func (t *Table) Values(key string) (values []string) {
	for _, note := range t.ask(key, Values) {
		values = append(values, note.Value)
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// Notes returns the notes under key, by file name and position.
func (t *Table) Notes(key string) []Note {
	// Some hosts parse concurrently, so positions do not follow the order of the files.
	return slices.SortedFunc(slices.Values(t.ask(key, Notes)), func(a, b Note) int {
		return cmp.Or(cmp.Compare(t.survey.fileName(a.Pos), t.survey.fileName(b.Pos)), cmp.Compare(a.Pos, b.Pos), cmp.Compare(a.Value, b.Value))
	})
}

// A Log is all that went through a Survey.
type Log struct {
	Tables     map[string]TableLog
	Read       map[Dependency]bool // without a Pos, for any caller
	Needed     []*types.Func       // though they were hidden
	Follows    map[Dependency]bool
	Depends    []Dependency
	Claims     []Claim
	Answers    map[string]bool // of OtherFiles
	Everything bool

	ImportAnswers map[string]bool
}

// Bodies returns the functions whose bodies were asked for, some of them more than once.
func (l Log) Bodies() []*types.Func {
	bodies := slices.Clone(l.Needed)
	for _, dependencies := range []map[Dependency]bool{l.Read, l.Follows} {
		for d := range dependencies {
			bodies = append(bodies, d.Func)
		}
	}
	return bodies
}

// A TableLog holds the notes of the covered declarations, and the questions.
type TableLog struct {
	Entries []Entry
	Asked   map[Question]Detail
}

// Log fills every table and returns the log. Call it when all analyzers are done.
func (s *Survey) Log() Log {
	var filling sync.WaitGroup
	for _, t := range maps.Clone(s.tables) {
		filling.Go(func() { t.fresh() })
	}
	filling.Wait()
	tables := map[string]TableLog{}
	for name, t := range s.tables {
		tables[name] = TableLog{t.fresh(), t.asked}
	}
	if s.part != nil && s.otherFiles != nil {
		for question := range s.part.Answers {
			s.askOtherFiles(question)
		}
	}
	return Log{tables, s.read, s.needed, s.follows, s.depends, s.claims, s.answers, s.everything, s.importAnswers}
}
