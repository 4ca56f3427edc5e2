package incremental

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/perflint/perflint/internal/code/survey"
)

// adoptLog records what the results rest on, as the survey saw it.
func (r *Round) adoptLog(pkg *types.Package, log survey.Log) {
	r.next.Tables = slices.Sorted(maps.Keys(log.Tables))
	r.next.Answers, r.next.OtherFiles, r.next.ImportAnswers = log.Answers, r.host.OtherFiles, log.ImportAnswers
	r.next.Asked = slices.Clip(r.next.Asked)
	for _, name := range r.next.Tables {
		r.adoptTable(name, log.Tables[name])
	}
	for _, claim := range log.Claims {
		if r.Covers(claim.Pos) {
			r.declAt(claim.Pos).Claims = append(r.declAt(claim.Pos).Claims, claim.Key)
		}
	}
	for _, dependency := range log.Depends {
		d, name := r.declAt(dependency.Pos), r.reference(pkg, dependency.Func)
		if name != "" && r.inView(d) && !slices.Contains(d.Refs, name) {
			d = r.revise(dependency.Pos)
			d.Refs, d.Depends = with(d.Refs, name), with(d.Depends, name)
		}
	}
	for read := range log.Read {
		switch fn := read.Func; {
		case fn.Pkg() != pkg || !fn.Pos().IsValid():
		case !read.Pos.IsValid():
			if !r.declAt(fn.Pos()).Read {
				r.revise(fn.Pos()).Read = true
			}
		case !slices.Contains(r.declAt(read.Pos).Reads, nameOf(fn)):
			reader := r.revise(read.Pos)
			reader.Reads = with(reader.Reads, nameOf(fn))
		}
	}
	for follow := range log.Follows {
		if pos := follow.Func.Pos(); pos.IsValid() && !r.declAt(pos).Followed {
			r.revise(pos).Followed = true
		}
		if follow.Pos.IsValid() && !slices.Contains(r.declAt(follow.Pos).Follows, nameOf(follow.Func)) {
			follower := r.revise(follow.Pos)
			follower.Follows = with(follower.Follows, nameOf(follow.Func))
		}
	}
}

func (r *Round) adoptTable(name string, table survey.TableLog) {
	for _, e := range table.Entries {
		d := r.declAt(e.Pos)
		d.Notes = d.Notes.with(note{keyOf(name, e.Key), r.offsetIn(d, e.Pos), []byte(e.Value)})
	}
	for q, detail := range table.Asked {
		if question := (Question{keyOf(name, q.Key), detail}); !q.Asker.IsValid() {
			r.next.Asked = append(r.next.Asked, question)
		} else if r.Covers(q.Asker) {
			r.declAt(q.Asker).Asked = append(r.declAt(q.Asker).Asked, question)
		}
	}
}

// adoptOutlines gives an outline to each function in view that is followed and lacks one.
func (r *Round) adoptOutlines(info *types.Info, s *survey.Survey) {
	followed := s.Followed()
	for _, file := range r.Syntax {
		for _, decl := range file.Decls {
			syntax, ok := decl.(*ast.FuncDecl)
			if !ok || syntax.Body == nil {
				continue
			}
			fn, _ := info.Defs[syntax.Name].(*types.Func)
			d := r.declAt(decl.Pos())
			if isFollowed := d.Followed || followed[fn]; !isFollowed || !d.isFunc() || d.Outline != "" {
				continue
			}
			if outline := s.Outline(fn); outline != "" {
				r.revise(decl.Pos()).Outline = hash([]byte(outline))
			}
		}
	}
}

// with adds a name to a list that the old record may share.
func with(names []string, name string) []string { return append(slices.Clip(names), name) }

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
