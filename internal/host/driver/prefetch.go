package driver

import (
	"go/ast"
	"go/types"
	"maps"
	"reflect"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/skeleton"
)

// A package is type-checked and modelled on one core. Meanwhile the others derive the summaries that
// it will want of lazy dependencies.

// prefetchQualified does that for the functions that u names with their package. It needs no types.
func (r *run) prefetchQualified(n *node, u *unit) {
	for _, file := range u.base.Files {
		imports := map[string]*types.Package{}
		for _, spec := range file.Imports {
			if pkg, err := (importer{n, u.visible}).Import(skeleton.ImportPath(spec)); err == nil && spec.Name != nil {
				imports[spec.Name.Name] = pkg
			} else if err == nil {
				imports[pkg.Name()] = pkg
			}
		}
		var bodies []*ast.BlockStmt // which stay as they are, unlike the declarations
		for _, decl := range file.Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				bodies = append(bodies, fn.Body)
			}
		}
		r.inSpareTime(n, func() {
			for _, body := range bodies {
				ast.Inspect(body, func(node ast.Node) bool {
					if selector, ok := node.(*ast.SelectorExpr); ok {
						if name, ok := selector.X.(*ast.Ident); ok && imports[name.Name] != nil {
							u.prefetch(imports[name.Name].Scope().Lookup(selector.Sel.Name))
						}
					}
					return true
				})
			}
		})
	}
}

// prefetchMethods does the same for methods, once u has types.
func (r *run) prefetchMethods(n *node, u *unit) {
	r.inSpareTime(n, func() {
		for selection := range maps.Values(u.base.TypesInfo.Selections) {
			u.prefetch(selection.Obj())
		}
	})
}

// closeAfterModel frees the lazy packages once the model of u has no more use for them.
func (r *run) closeAfterModel(u *unit) {
	if m, ok := u.run(r.ctx, model.Analyzer).value.(*model.Model); ok {
		_ = m.Complete() // the checks report a failure
		r.open.shrink(0)
	}
}

func (u *unit) prefetch(obj types.Object) {
	if fn, ok := obj.(*types.Func); ok && fn.Pkg() != u.base.Pkg {
		u.importedFact(fn.Pkg(), factKey{fn.Origin(), summaryType})
	}
}

var summaryType = reflect.TypeFor[*model.Summary]()

// inSpareTime does work for n, unless n is done first: then it would only keep the syntax alive.
func (r *run) inSpareTime(n *node, work func()) {
	r.loading.Go(func() {
		select {
		case r.spare <- struct{}{}:
			work()
			<-r.spare
		case <-n.visited:
		}
	})
}

// expectColdRun is called when a lazy package is missing from the cache. Others will be too, so it
// starts on those that the roots import, and tells the collector how large the heap will get.
func (r *run) expectColdRun() {
	var imports []*node
	for _, n := range r.nodes {
		if !n.root {
			continue
		}
		size := 0
		for _, name := range n.goFiles() {
			if !n.skipsTests() || !is.TestFileName(name) {
				size += r.sources.file(name).Size
			}
		}
		largestPackage.Store(max(largestPackage.Load(), int64(size)))
		for _, imported := range n.imports {
			if r.isLazy(imported) {
				imports = append(imports, imported)
			}
		}
	}
	r.loading.Go(func() {
		for _, n := range imports {
			if _, ready := await([]*node{n}); ready {
				r.load(n)
			}
		}
	})
}
