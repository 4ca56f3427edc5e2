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

// resetFocus drops the old results in the focus. It keeps what their users made known, since those
// may not ask again.
func (r *Round) resetFocus() {
	for _, f := range r.files {
		extras := r.host.Extras
		extras.Notes = extras.Notes && r.host.Wants(f.Name) // they are too many to keep on the off chance
		for i, d := range f.Decls {
			if r.focus[d.ID] {
				f.Decls[i] = new(*d) // the old record keeps its own
				f.Decls[i].Result = Result{Read: d.Read, Followed: d.Followed, Reads: d.Reads, Follows: d.Follows, Depends: d.Depends, Refs: slices.Clone(d.Depends), Extras: extras}
				r.now.add(f.Decls[i])
			}
		}
	}
}

func (r *Round) adoptLog(pkg *types.Package, log survey.Log) {
	r.next.Tables = slices.Sorted(maps.Keys(log.Tables))
	r.next.Answers, r.next.OtherFiles, r.next.ImportAnswers = log.Answers, r.host.OtherFiles, log.ImportAnswers
	r.next.Asked = slices.Clip(r.next.Asked)
	for _, table := range r.next.Tables {
		for _, e := range log.Tables[table].Entries {
			d := r.declAt(e.Pos)
			d.Notes = d.Notes.with(note{keyOf(table, e.Key), r.offsetIn(d, e.Pos), []byte(e.Value)})
		}
		for q, detail := range log.Tables[table].Asked {
			if question := (Question{keyOf(table, q.Key), detail}); !q.Asker.IsValid() {
				r.next.Asked = append(r.next.Asked, question)
			} else if r.Covers(q.Asker) {
				r.declAt(q.Asker).Asked = append(r.declAt(q.Asker).Asked, question)
			}
		}
	}
	for _, dependency := range log.Depends {
		d, name := r.declAt(dependency.Pos), r.reference(pkg, dependency.Func)
		if name != "" && r.inView(d) && !slices.Contains(d.Refs, name) {
			d = r.revise(dependency.Pos)
			d.Refs, d.Depends = append(slices.Clip(d.Refs), name), append(slices.Clip(d.Depends), name)
		}
	}
	for follow := range log.Follows {
		r.adoptFollow(follow)
	}
	for _, claim := range log.Claims {
		if r.Covers(claim.Pos) {
			r.declAt(claim.Pos).Claims = append(r.declAt(claim.Pos).Claims, claim.Key)
		}
	}
	for read := range log.Read {
		if read.Func.Pkg() == pkg && read.Func.Pos().IsValid() {
			r.adoptRead(read)
		}
	}
}

func (r *Round) adoptRead(read survey.Dependency) {
	if !read.Pos.IsValid() {
		if !r.declAt(read.Func.Pos()).Read {
			r.revise(read.Func.Pos()).Read = true
		}
	} else if name := nameOf(read.Func); !slices.Contains(r.declAt(read.Pos).Reads, name) {
		d := r.revise(read.Pos)
		d.Reads = append(slices.Clip(d.Reads), name)
	}
}

func (r *Round) adoptFollow(follow survey.Dependency) {
	if pos := follow.Func.Pos(); pos.IsValid() && !r.declAt(pos).Followed {
		r.revise(pos).Followed = true
	}
	if name := nameOf(follow.Func); follow.Pos.IsValid() && !slices.Contains(r.declAt(follow.Pos).Follows, name) {
		d := r.revise(follow.Pos)
		d.Follows = append(slices.Clip(d.Follows), name)
	}
}

// revise returns the Decl at pos for a change. The old record keeps its own.
func (r *Round) revise(pos token.Pos) *Decl {
	d := r.declAt(pos)
	if r.focus[d.ID] {
		return d
	}
	f := r.files[r.index[r.fset.File(pos)]]
	i := slices.Index(f.Decls, d)
	f.Decls[i] = new(*d)
	r.now.add(f.Decls[i])
	return f.Decls[i]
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
