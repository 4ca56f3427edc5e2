package incremental

import (
	"crypto/sha256"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"github.com/perflint/perflint/internal/findings/finding"
)

// A Host tells an Update what lies outside the package.
type Host struct {
	// Digest identifies all that the package can learn of its imports.
	Digest [sha256.Size]byte
	// Shape does the same, but for what follows. It takes longer to find.
	Shape func() [sha256.Size]byte
	// Tracks reports whether the facts about the functions of an imported package can change while
	// a Record is in use.
	Tracks func(path string) bool
	// FactsHash identifies the facts about an imported function, which is named "f" or "T m".
	FactsHash func(path, name string) string

	// PackageName returns the name of an imported package.
	PackageName func(path string) string

	// OtherFiles identifies the tests of the package and its files for other builds.
	OtherFiles [sha256.Size]byte

	// Wants reports whether the findings in a file are asked for. They must include Extras.
	Wants  func(file string) bool
	Extras finding.Extras

	// WantsAPI says that the host needs Record.API, and so all declarations if there is none.
	WantsAPI bool

	// Skips, unless nil, reports whether a function of a test file is of no interest by itself.
	Skips func(file Source, text []byte, fn *ast.FuncDecl) bool
}

// An Update takes a package from one Record to the next.
type Update struct {
	SyntaxErrors []error // all that the package has, if Start has found any

	host    Host
	sources []Source
	old     *Record            // nil if the whole package is in focus
	before  *graph             // of old
	users   map[string][]*Decl // of each name, in old
	readers map[string][]*Decl // likewise
	notes   func() *noteIndex  // of old

	files      []*File // as they are now, each Decl with its latest result
	now        *graph
	wanted     set // the base names of the files whose findings are asked for
	edited     set // the Decls whose source is new
	removed    []*Decl
	redeclared []string // the names of the functions whose signature is new, different or gone
	renamed    []string // the names of the functions that are new or gone
	unimported []string // the names of the imports that a file no longer has
	words      []string // the identifiers in edited functions

	changed set // what the users of these see has changed, or may have
	climbed set // by changeFollowers
	focus   set
	view    view
	rounds  int
	spent   int // on them, by weight

	next      Record
	untracked bool // some result rests on what next does not tell
}

// Start begins the update of a package. Old is its last Record, or nil.
func Start(old *Record, sources []Source, host Host) *Update {
	u := &Update{host: host, sources: sources, old: old, wanted: set{}, edited: set{}, changed: set{}, climbed: set{}, focus: set{}, view: view{}}
	if old == nil || len(old.Files) != len(sources) {
		u.Widen()
		return u
	}
	// The old record is indexed while the edited files are parsed.
	u.notes = sync.OnceValue(func() *noteIndex { return indexNotes(old.Files) })
	var indexing sync.WaitGroup
	u.before, u.next = newGraph(old.Files), *old
	indexing.Go(func() {
		u.now, u.users = u.before.clone(), indexBy(old.Files, func(d *Decl) []string { return d.Refs })
		u.readers = indexBy(old.Files, func(d *Decl) []string { return d.Reads })
	})
	syntax, faults := parseChanged(old, sources)
	indexing.Wait()
	if faults != nil || old.Digest != host.Digest && old.Shape != host.Shape() {
		u.Widen()
		u.SyntaxErrors = faults
		return u
	}
	for i, source := range sources {
		f, ok := u.compare(old.Files[i], source, syntax[i])
		if !ok {
			u.Widen()
			return u
		}
		u.files = append(u.files, f)
	}
	if u.freesImportName() {
		u.Widen()
		return u
	}
	for _, d := range u.removed {
		u.now.remove(d)
	}
	for i, f := range u.files {
		if f.Hash != old.Files[i].Hash {
			for _, d := range f.Decls {
				u.now.add(d)
			}
		}
	}
	if u.plan(); !u.Idle() && !u.Whole() {
		go u.notes() // while the round is type-checked
	}
	return u
}

// parseChanged returns the syntax of each source that differs from the record.
func parseChanged(old *Record, sources []Source) (syntax []*ast.File, faults []error) {
	syntax = make([]*ast.File, len(sources))
	for i, source := range sources {
		if source.Hash == old.Files[i].Hash {
			continue
		}
		var err error
		syntax[i], err = parser.ParseFile(token.NewFileSet(), source.Name, source.Content(), parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			faults = append(faults, err)
		}
	}
	return syntax, faults
}

// Whole reports whether the whole package is in focus.
func (u *Update) Whole() bool { return u.old == nil }

// Idle reports whether the old results all stand.
func (u *Update) Idle() bool { return !u.Whole() && len(u.focus) == 0 }

// Widen puts the whole package in focus.
func (u *Update) Widen() { *u = Update{host: u.host, sources: u.sources} }

// compare returns today's version of a file, with the old results. It fails unless only functions
// or imports were edited, added or removed, or the comments before a declaration.
func (u *Update) compare(old *File, source Source, syntax *ast.File) (*File, bool) {
	if old.Name != source.Name {
		return nil, false
	}
	if old.Hash == source.Hash {
		f := *old
		f.Decls = slices.Clone(old.Decls)
		return &f, true
	}
	f, kept, redeclared := split(source, syntax), set{}, len(u.redeclared)
	reimported := !sameImports(old, f) // which counts as an edit of all the file
	if reimported && (u.skipsIn(source) || !u.reimport(old, f)) {
		return nil, false
	}
	end := 0 // in the old file, of the last Decl that is still there
	for _, d := range f.Decls {
		was := u.before.decls[d.ID]
		if was != nil {
			if was.Start < end { // the order of declarations breaks ties
				return nil, false
			}
			d.Result, kept[d.ID], end = was.Result, true, was.End
		}
		sameText := was != nil && was.Text == d.Text
		if sameText && !reimported {
			continue
		}
		if was != nil && was.Linked {
			return nil, false
		}
		sameSignature := sameText || d.OnlyImports || was != nil && d.Head != "" && was.Head == d.Head
		if !sameSignature && !u.redeclare(d) {
			return nil, false
		}
		if !d.isFunc() {
			u.edited[d.ID] = true
			continue
		}
		if was == nil {
			u.renamed = append(u.renamed, d.Func)
		}
		decl := declAt(syntax, d)
		if u.skipsIn(source) {
			// Which functions are skipped depends on the others in these files.
			if d.Skipped = was == nil || was.Skipped; !d.Skipped || !u.host.Skips(source, source.Content()[d.Start:d.End], decl) {
				return nil, false
			}
			continue
		}
		u.edited[d.ID], u.words = true, append(u.words, words(decl)...)
	}
	for _, was := range old.Decls {
		switch {
		case kept[was.ID]:
		case was.OnlyImports:
			u.removed = append(u.removed, was)
		case !u.redeclare(was), u.skipsIn(source) && !was.Skipped:
			return nil, false
		default:
			u.removed, u.renamed = append(u.removed, was), append(u.renamed, was.Func)
		}
	}
	// One signature can show that all of its file supports tests.
	if f.ImportsTesting && len(u.redeclared) > redeclared {
		return nil, false
	}
	return f, true
}

// redeclare notes that the declaration of d is new, different or gone, and reports whether only the
// bodies of functions can notice.
func (u *Update) redeclare(d *Decl) bool {
	if u.redeclared = append(u.redeclared, d.Func); token.IsExported(d.Func) {
		u.next.API = nil
	}
	switch {
	case !d.isFunc():
		return false
	case d.Linked: // it may speak of another function
		return false
	case isMethod(d.Func): // it decides which interfaces its type implements
		return false
	case types.Universe.Lookup(d.Func) != nil: // it hides a predeclared name
		return false
	case slices.Contains(u.old.ImportNames, d.Func): // it clashes with an import
		return false
	}
	// A variable may take its type from the function.
	return !slices.ContainsFunc(u.users[d.Func], func(user *Decl) bool { return !user.isFunc() })
}

func (u *Update) lacksAPI() bool { return u.host.WantsAPI && u.next.API == nil }

// Record returns the outcome of a finished update, and whether the next one can build on it.
func (u *Update) Record() (record *Record, lasts bool) {
	if u.Whole() {
		u.next.Shape = u.host.Shape()
	}
	u.next.Files, u.next.Digest = u.files, u.host.Digest
	return &u.next, !u.untracked
}
