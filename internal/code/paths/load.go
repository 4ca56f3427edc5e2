package paths

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
)

// ExportFact exports the traits of obj, if importers can use them.
func (p *Paths) ExportFact(obj types.Object) {
	fn, _ := obj.(*types.Func)
	_, isKnown := traitsOfRole[known(fn)]
	if traits := p.traitsOf(obj); obj.Exported() && traits != (Traits{}) && !isKnown {
		p.pass.ExportObjectFact(obj, new(traits))
	}
}

// Load takes the declaration of a function or variable from the survey's Loader, and answers for
// its positions from then on. It returns nil if there is none.
func (p *Paths) Load(obj types.Object) *survey.Loaded {
	loaded, tried := p.loaded[obj]
	if tried {
		return loaded
	}
	if is.A[*types.Func](obj) || is.A[*types.Var](obj) && isError(obj.Type()) {
		loaded = p.survey.Loader.Load(obj)
	}
	if p.loaded[obj] = loaded; loaded == nil || p.unitAt(loaded.Decl.Pos()) != nil {
		return loaded
	}
	defer loaded.Enter(p.info)()
	u := p.newUnit(loaded.Decl, loaded.File)
	i, _ := slices.BinarySearchFunc(p.units, u, byPosition)
	p.units = slices.Insert(p.units, i, u)
	for name, derive := range p.derivations(u) {
		original := obj
		if is.A[*ast.GenDecl](loaded.Decl) {
			original = p.pass.Pkg.Scope().Lookup(name.Name)
		}
		p.solver.add(original, func() Traits {
			defer loaded.Enter(p.info)()
			return derive(original)
		})
	}
	return loaded
}

// Unload forgets all of a loaded function but its traits.
func (p *Paths) Unload(fn *types.Func) {
	p.traitsOf(fn)
	i, _ := slices.BinarySearchFunc(p.units, p.unitAt(p.loaded[fn].Decl.Pos()), byPosition)
	p.units, p.loaded[fn] = slices.Delete(p.units, i, i+1), nil
}

// isWritten reports whether a package-level error variable changes.
func (p *Paths) isWritten(v types.Object) bool {
	if p.survey.Loader == nil {
		return p.written.Has(p.survey.Key(v))
	}
	return slices.ContainsFunc(p.survey.Loader.Writers(v), func(writer *survey.Loaded) bool {
		defer writer.Enter(p.info)()
		return slices.ContainsFunc(p.outline(writer.Decl).writes, func(w write) bool { return p.info.Uses[w] == v })
	})
}
