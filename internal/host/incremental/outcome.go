package incremental

import (
	"cmp"
	"go/token"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/codec"
)

// An Outcome is what the analyzers made of a round.
type Outcome struct {
	Pkg          *types.Package
	Info         *types.Info
	Survey       *survey.Survey
	Descriptions []survey.Description
	Facts        map[token.Pos][]Fact // by the position of their object; none for the package
	Findings     []finding.Finding
}

// End adopts the results in the focus, and reports whether they are final. If not, the update needs
// another round.
func (r *Round) End(o Outcome) (final bool) {
	r.resetFocus()
	r.readSyntax(o.Pkg, o.Info)
	r.adoptOutlines(o.Info, o.Survey)
	log := o.Survey.Log()
	r.adoptLog(o.Pkg, log)
	r.adoptFindings(o.Findings)
	for pos, facts := range o.Facts {
		if !pos.IsValid() {
			r.next.Facts = facts
		} else if r.Covers(pos) {
			r.declAt(pos).Facts = append(r.declAt(pos).Facts, facts...)
		}
	}
	r.adoptDescriptions(o.Pkg, o.Descriptions)
	r.tidy()
	if r.Whole() {
		r.untracked, r.next.ImportNames = r.untracked || log.Everything, importNames(o.Pkg)
		return true
	}
	for question, answer := range r.old.Answers {
		r.untracked = r.untracked || log.Answers[question] != answer
	}
	if log.Everything || o.Survey.LacksImports() || r.untracked || !slices.Equal(r.next.Tables, r.old.Tables) {
		r.Widen()
		return false
	}
	var lacked []*Decl
	for _, fn := range log.Bodies() {
		if o.Survey.Hides(fn) {
			lacked = append(lacked, r.hidden(fn))
		}
	}
	return r.settle(lacked)
}

func (r *Round) adoptDescriptions(pkg *types.Package, descriptions []survey.Description) {
	slices.SortStableFunc(descriptions, func(a, b survey.Description) int { return cmp.Compare(a.Object.Pos(), b.Object.Pos()) })
	for _, description := range descriptions {
		d := r.declAt(description.Object.Pos())
		fact := Fact{reflect.TypeOf(description.Fact).String(), codec.Encode(description.Fact)}
		d.Digest = hash([]byte(d.Digest), []byte(description.Object.Name()), fact.Data)
		if d.Inlined = d.Inlined || description.Inlined; d.Inlined || !d.isFunc() {
			d.Told = nil
		} else {
			d.Told = append(d.Told, fact)
		}
		if via := description.Via; via != nil && via.Pkg() == pkg {
			d.Via = nameOf(via)
		}
	}
}

// resetFocus drops the old results in the focus. It keeps their Ties.
func (r *Round) resetFocus() {
	for _, f := range r.files {
		extras := r.host.Extras
		extras.Notes = extras.Notes && r.host.Wants(f.Name) // they are too many to keep on the off chance
		for i, d := range f.Decls {
			if r.focus[d.ID] {
				f.Decls[i] = new(*d) // the old record keeps its own
				f.Decls[i].Result = Result{Ties: d.Ties, Refs: slices.Clone(d.Depends), Extras: extras}
				r.now.add(f.Decls[i])
			}
		}
	}
}

// tidy sorts the new results, and notes the facts that they may rest on.
func (r *Round) tidy() {
	r.next.Asked = sortedQuestions(r.next.Asked)
	r.next.Imported = maps.Clone(r.next.Imported)
	if r.next.Imported == nil {
		r.next.Imported = map[string]string{}
	}
	for _, f := range r.files {
		for _, d := range f.Decls {
			if r.focus[d.ID] {
				slices.Sort(d.Refs)
				slices.Sort(d.Imports)
				d.Refs, d.Imports, d.Asked = slices.Compact(d.Refs), slices.Compact(d.Imports), sortedQuestions(d.Asked)
			} else if !r.inView(d) {
				continue
			}
			for _, name := range d.Refs {
				if path, local, ok := strings.Cut(name, importMark); ok && r.next.Imported[name] == "" {
					r.next.Imported[name] = r.host.FactsHash(path, local)
				}
			}
		}
	}
	r.now.cycles = nil
}
