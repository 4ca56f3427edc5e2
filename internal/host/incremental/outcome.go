package incremental

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// An Outcome is what the analyzers made of a round.
type Outcome struct {
	Pkg          *types.Package
	Info         *types.Info
	Survey       *survey.Survey
	Descriptions map[token.Pos][]byte // all that analyzers tell the callers of the function there
	Facts        map[token.Pos][]Fact // by the position of their object; none for the package
	Findings     []finding.Finding
	Extras       finding.Extras // that were recorded
}

// End adopts the results in the focus, and reports whether they are final. If not, the update needs
// another round.
func (r *Round) End(o Outcome) (final bool) {
	for _, f := range r.files {
		for i, d := range f.Decls {
			if r.focus[d.ID] {
				fresh := *d // the old record keeps its own
				fresh.Result = Result{Read: d.Read, Extras: o.Extras}
				f.Decls[i] = &fresh
			}
		}
	}
	r.readSyntax(o)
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
	for _, pos := range slices.Sorted(maps.Keys(o.Descriptions)) {
		d := r.declAt(pos)
		d.Digest = hash([]byte(d.Digest), o.Descriptions[pos])
	}
	r.tidy()
	if r.Whole() {
		r.untracked = r.untracked || log.Everything
		return true
	}
	for question, answer := range r.old.Answers {
		r.untracked = r.untracked || log.Answers[question] != answer
	}
	if log.Everything || r.untracked || !slices.Equal(r.next.Tables, r.old.Tables) {
		r.Widen()
		return false
	}
	return r.settle()
}

// readSyntax finds what the declarations in focus define and refer to.
func (r *Round) readSyntax(o Outcome) {
	for _, file := range r.syntax {
		dotted := slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool { return spec.Name.String() == "." })
		for _, decl := range file.Decls {
			d := r.declAt(decl.Pos())
			if !r.focus[d.ID] {
				continue
			}
			r.readReferences(o.Pkg, o.Info, d, decl, dotted)
			switch decl := decl.(type) {
			case *ast.FuncDecl:
				d.Defines = append(d.Defines, funcName(decl))
			case *ast.GenDecl:
				for _, spec := range decl.Specs {
					if spec, ok := spec.(*ast.ValueSpec); ok && decl.Tok == token.VAR {
						for _, name := range spec.Names {
							d.Defines = append(d.Defines, name.Name)
						}
					}
				}
			}
		}
	}
}

// readReferences fills the Refs and Imports of d. Its file may have imports with a dot.
func (r *Round) readReferences(pkg *types.Package, info *types.Info, d *Decl, decl ast.Decl, dotted bool) {
	ast.Inspect(decl, func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		if !ok {
			return true
		}
		obj := info.Uses[id]
		switch obj.(type) {
		case nil:
			return false
		case *types.PkgName:
			d.Imports = append(d.Imports, obj.Name())
		case *types.Func, *types.Var:
			r.refer(pkg, d, obj)
		}
		if dotted && obj.Pkg() != pkg && is.Global(obj) {
			d.Imports = append(d.Imports, "."+obj.Pkg().Path())
		}
		return false
	})
}

// SeesAllErrors reports whether a whole analysis could find no error beyond those at the given
// positions: they are in edited bodies, and no cycle of initialization can pass outside the view.
func (r *Round) SeesAllErrors(pkg *types.Package, info *types.Info, errors []token.Pos) bool {
	for _, pos := range errors {
		if d := r.declAt(pos); !r.edited[d.ID] || !d.isFunc() || pos < r.byID[d.ID]+token.Pos(d.Open-d.Start) {
			return false
		}
	}
	var used Decl
	for id := range r.edited {
		used.Refs = nil
		for _, decl := range r.syntax[r.index[r.fset.File(r.byID[id])]].Decls {
			if r.declAt(decl.Pos()).ID == id {
				r.readReferences(pkg, info, &used, decl, false)
			}
		}
		for _, name := range used.Refs {
			if d := r.now.definers[name]; d != nil && !r.view[d.ID] {
				return false
			}
		}
	}
	return true
}

// importMark joins the path of a package and a name in it.
const importMark = "\t"

// refer adds obj to the Refs of d, if its results can change while the record is in use: "f", "T m"
// or "v" for a function, method or variable of pkg, and an imported function with its path.
func (r *Round) refer(pkg *types.Package, d *Decl, obj types.Object) {
	fn, isFunc := obj.(*types.Func)
	switch {
	case !isFunc && obj.Parent() == pkg.Scope():
		d.Refs = append(d.Refs, obj.Name())
	case isFunc && obj.Pkg() == pkg:
		d.Refs = append(d.Refs, nameOf(fn))
	case isFunc && obj.Pkg() != nil && r.host.Tracks(obj.Pkg().Path()):
		d.Refs = append(d.Refs, obj.Pkg().Path()+importMark+nameOf(fn))
	}
}

func nameOf(fn *types.Func) string {
	if recv := fn.Signature().Recv(); recv != nil {
		if owner := typed.Name(recv.Type()); owner != nil {
			return owner.Name() + " " + fn.Name()
		}
		return "interface " + fn.Name()
	}
	return fn.Name()
}

func (r *Round) adoptLog(pkg *types.Package, log survey.Log) {
	r.next.Tables = slices.Sorted(maps.Keys(log.Tables))
	r.next.Answers, r.next.OtherFiles = log.Answers, r.host.OtherFiles
	r.next.Asked = slices.Clip(r.next.Asked)
	for _, table := range r.next.Tables {
		for _, e := range log.Tables[table].Entries {
			d := r.declAt(e.Pos)
			d.Notes = append(d.Notes, Note{table, e.Key, e.Value, int(e.Pos - r.byID[d.ID])})
		}
		for q, detail := range log.Tables[table].Asked {
			if question := (Question{table, q.Key, detail}); !q.Asker.IsValid() {
				r.next.Asked = append(r.next.Asked, question)
			} else if r.Covers(q.Asker) {
				r.declAt(q.Asker).Asked = append(r.declAt(q.Asker).Asked, question)
			}
		}
	}
	for _, dependency := range log.Depends {
		if r.Covers(dependency.Pos) {
			r.refer(pkg, r.declAt(dependency.Pos), dependency.Func)
		}
	}
	for _, claim := range log.Claims {
		if r.Covers(claim.Pos) {
			r.declAt(claim.Pos).Claims = append(r.declAt(claim.Pos).Claims, claim.Key)
		}
	}
	for fn := range log.Read {
		if fn.Pkg() != pkg || !fn.Pos().IsValid() {
			continue
		}
		if d := r.declAt(fn.Pos()); !d.Read {
			read := *d
			read.Read = true
			f := r.files[r.index[r.fset.File(fn.Pos())]]
			f.Decls[slices.Index(f.Decls, d)] = &read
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
			if !r.focus[d.ID] {
				continue
			}
			slices.Sort(d.Refs)
			slices.Sort(d.Imports)
			d.Imports = slices.Clip(slices.Compact(d.Imports))
			d.Refs, d.Asked = slices.Clip(slices.Compact(d.Refs)), sortedQuestions(d.Asked)
			for _, name := range d.Refs {
				if path, local, ok := strings.Cut(name, importMark); ok && r.next.Imported[name] == "" {
					r.next.Imported[name] = r.host.FactsHash(path, local)
				}
			}
		}
	}
	r.now = newGraph(r.files)
}
