package model

import (
	"go/types"
	"iter"
	"slices"

	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/code/typed"
)

// Allocations visits the sites of the given kinds in the source of f that surely allocate, if only for
// one of the package's type arguments.
func (f *Function) Allocations(kinds ...flow.Kind) iter.Seq[*flow.Site] {
	return func(yield func(*flow.Site) bool) {
		sites := f.Graph.OwnSites()
		for i := range sites {
			site := &sites[i]
			if !slices.Contains(kinds, site.Kind) || f.Graph.Allocates(site) != Yes && f.BoxedAs(site) == nil {
				continue
			}
			if !f.differsByCopy(site) && !yield(site) {
				return
			}
		}
	}
}

// differsByCopy reports whether only some copies of an inlined literal may pay for a site: its
// result or its depth decides, or the site is on a path that a constant argument often removes.
func (f *Function) differsByCopy(site *flow.Site) bool {
	if !f.Graph.Blurred(site.Scope) {
		return false
	}
	place := f.model.paths.At(site.Source.Node.Pos())
	trace := f.Graph.Trace(site.Cell)
	return !place.Unconditional() || slices.ContainsFunc(trace, func(s flow.Step) bool { return s.Move == flow.Returned || s.Move == flow.OutlivesLoop })
}

// BoxedAs returns a type argument, given in this package, for which a site that boxes a type parameter
// allocates. It returns nil if there is none.
func (f *Function) BoxedAs(site *flow.Site) types.Type {
	if site.Generic == 0 || f.Graph.Escapes(site.Cell) != Yes {
		return nil
	}
	var generic types.Object = f.Object
	if receiver := f.Object.Signature().Recv(); f.Object.Signature().RecvTypeParams() != nil {
		named, _ := typed.Pointee(receiver.Type())
		generic = types.Unalias(named).(*types.Named).Obj()
	}
	for _, args := range f.model.index.instances[generic] {
		t := args.At(site.Generic - 1)
		if boxing := f.model.Layout.Boxing(t); boxing != target.Never && boxing != target.ByTypeArgument && !types.IsInterface(t) {
			return t
		}
	}
	return nil
}
