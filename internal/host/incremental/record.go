// Package incremental decides which declarations of a package an edit makes it analyse again, and
// keeps the results of the others.
//
// A [Record] holds what the last analysis found in each declaration, with positions relative to it.
// An [Update] compares it with today's source and picks two sets of declarations:
//
//   - The focus is analysed afresh. It holds what was edited, and whatever can tell that from what
//     it was: see [Update.spread].
//   - The view is the focus with the bodies that its analysis looks into: see [graph.expand]. Of any
//     other callee it learns from the facts in the record.
//
// The driver runs the ordinary analyzers on the view and the declarations that it names, which is
// all that [Update.Parse] parses: see [selection]. If the outcome shows that either set was too small, it does so
// again. The results in the focus then equal those of a whole analysis, provided that analyzers keep
// to package survey.
//
// Any doubt puts the whole package in focus. So does an edit of anything but functions, the comments
// before declarations, and the imports that other files have too.
package incremental

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
)

// A Record describes one version of a package. It is plain data, and never changes once it is made.
type Record struct {
	Files []*File

	Tables   []string          // of the survey, sorted
	Asked    []Question        // on behalf of no Decl in particular
	Digest   [sha256.Size]byte // as in Host
	Shape    [sha256.Size]byte // likewise
	Imported map[string]string // hashes of the facts about the imported functions in Refs
	Facts    []Fact            // about the package as a whole

	OtherFiles [sha256.Size]byte // as in Host
	Answers    map[string]bool   // that survey.OtherFiles gave about them

	ImportNames   []string        // that the imports of any file declare, sorted
	ImportAnswers map[string]bool // that survey.OfImports gave

	API      []byte // the host's description of the declarations; nil once they have changed
	KeepsAPI bool   // see Without
}

// A File is divided into runs of whole lines, each of which ends with a declaration.
type File struct {
	Name  string
	Hash  [sha256.Size]byte
	Decls []*Decl

	Imports        []Import
	Preamble       int  // how many Decls it takes to hold the package clause and the imports
	ImportsTesting bool // though it is no test file
}

// A Decl is a top-level declaration with the comments before it. Declarations that share a line are
// one Decl. So are the start of a file up to its package clause, and directives at its end.
type Decl struct {
	ID         string // stays the same while the declaration is edited or moves within its file
	Start, End int    // offsets in the file
	Line       int    // of Start
	Text       string // a hash of the source, and of which declaration precedes it

	// Head is a hash of the pragmas, and of a function's signature or all of a type, constant or variable
	// but the prose before it. For any other Decl it is empty.
	Head string

	HasDirective bool // it may
	OnlyImports  bool // and no comment that speaks to a tool

	// These are set if the Decl is one function with a body.
	Func        string // "f" or "T m"
	Linked      bool   // a //go:linkname in it may speak of another function
	Open, Close int    // offsets of its braces

	Result
}

// A Result is what an analysis learned of a Decl.
type Result struct {
	Declares []string // the package-level names whose mention needs it, unless it is the function of that name
	Types    []string // those of Declares that name a defined type without type parameters
	Defines  []string // its functions and variables, named as in Refs
	Refs     []string // see Round.reference
	Imports  []string // the names of those that it uses
	Ties

	Digest  string // of all that the facts about its functions tell their callers
	Told    []Fact // those facts, by the name of their type, if they can stand for its body
	Inlined bool   // they cannot
	Outline string // a hash of what its followers learn, or empty if that is all of it
	Via     string // as in a survey.Description, and named as in Refs

	Claims   []string // the keys of its survey.Claims
	Notes    notes
	Asked    []Question
	Facts    []Fact
	Findings []byte         // encoded, with relative positions
	Spare    []byte         // likewise, the notes that most runs do not need
	Extras   finding.Extras // that Findings include
	Points   []string       // the IDs of the other Decls into which its findings point

	Skipped bool // the host wanted nothing of its body, which is therefore in no view
}

// Ties are what the survey told of a Decl. They outlast its analysis, since whatever asked on its
// behalf may not ask again.
type Ties struct {
	Depends []string // the Refs that its syntax does not show
	Reads   []string // the functions that it has looked into, as in survey.ReadFor
	Follows []string // the Refs that it has followed, as in survey.Follow

	Read     bool // a check has looked into its body on behalf of any caller
	Followed bool // a check has followed a call into it
}

// A Fact is an encoded analysis.Fact.
type Fact struct {
	Name string
	Data []byte
}

func compareNames(a, b *File) int { return cmp.Compare(a.Name, b.Name) }

func (d *Decl) isFunc() bool { return d.Func != "" }

func (d *Decl) definesAny(names ...string) bool {
	return slices.ContainsFunc(d.Defines, func(name string) bool { return slices.Contains(names, name) })
}

// differsFrom reports whether others learn something else of d than of its last version.
func (d *Decl) differsFrom(was *Decl) bool {
	return d.Digest != was.Digest || was.Followed && d.Outline != was.Outline
}

// fileName returns the base name of the file of d.
func (d *Decl) fileName() string { return d.ID[:strings.LastIndexByte(d.ID, ':')] }

// weight estimates the work that having d in a view adds.
func (d *Decl) weight() int { return d.Close - d.Open }

func hash(parts ...[]byte) string {
	h := sha256.New()
	for _, part := range parts {
		h.Write(part)
		h.Write([]byte{0})
	}
	return string(h.Sum(nil)[:16])
}
