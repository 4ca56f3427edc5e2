package model

import (
	"go/token"
	"go/types"
	"iter"
	"slices"
	"strconv"

	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
)

// Allocations visits the sites of the given kinds in the source of f that surely allocate, if only for
// one of the package's type arguments.
func (f *Function) Allocations(kinds ...flow.Kind) iter.Seq[*flow.Site] {
	return func(yield func(*flow.Site) bool) {
		sites := f.Graph.OwnSites()
		for i := range sites {
			site := &sites[i]
			if !slices.Contains(kinds, site.Kind) || f.Graph.Allocates(site) != Yes && !f.boxesTypeArgument(site) {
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

// boxesTypeArgument reports whether a site boxes a type parameter, and allocates for a type argument
// that this package gives it.
func (f *Function) boxesTypeArgument(site *flow.Site) bool {
	if site.Generic == 0 || f.Graph.Escapes(site.Cell) != Yes {
		return false
	}
	var generic types.Object = f.Object
	if sig := f.Object.Signature(); sig.RecvTypeParams() != nil {
		generic = typed.Name(sig.Recv().Type())
	}
	return f.model.boxedArguments.For(f.Syntax.Pos()).Has(f.model.typeParameterKey(generic, site.Generic-1))
}

// noteBoxedArguments notes the package's own type parameters that are given a type whose boxes allocate.
func (m *Model) noteBoxedArguments(note survey.Noter) {
	for name, instance := range m.pass.TypesInfo.Instances {
		generic := m.pass.TypesInfo.Uses[name]
		if generic.Pkg() != m.pass.Pkg {
			continue
		}
		for i := range instance.TypeArgs.Len() {
			if t := instance.TypeArgs.At(i); m.Layout.Boxing(t) > target.ByTypeArgument && !types.IsInterface(t) {
				note(name.Pos(), m.typeParameterKey(generic, i), "")
			}
		}
	}
}

func (m *Model) typeParameterKey(generic types.Object, index int) string {
	return m.survey.Key(generic) + " " + strconv.Itoa(index)
}

// Size returns how many bytes a site allocates, or 0 if that is not constant.
func (f *Function) Size(site *flow.Site) int64 {
	t, count := site.Source.Type, int64(1)
	switch site.Kind {
	case flow.Variable, flow.Box:
	case flow.Literal, flow.Variadic:
		if site.Source.Pointer {
			break
		}
		slice, ok := typed.Core(t).(*types.Slice)
		if !ok {
			return 0
		}
		t, count = slice.Elem(), site.Source.Length
	default:
		return f.closureSize(site)
	}
	if size, known := f.model.Sizeof(t); known {
		return size * count
	}
	return 0
}

// closureSize returns the size of a func literal's or method value's closure, or 0 if it is unknown.
func (f *Function) closureSize(site *flow.Site) int64 {
	word := types.Typ[types.Uintptr]
	fields := []*types.Var{types.NewField(token.NoPos, nil, "_", word, false)}
	switch site.Kind {
	case flow.MethodValue:
		fields = append(fields, types.NewField(token.NoPos, nil, "_", site.Source.Type, false))
	case flow.Closure:
		for _, v := range site.Source.Captures {
			t := v.Type()
			if f.model.VarEscapes(v) == Yes {
				t = word // it holds the address
			}
			fields = append(fields, types.NewField(token.NoPos, nil, "_", t, false))
		}
	default:
		return 0
	}
	size, _ := f.model.Sizeof(types.NewStruct(fields, nil))
	return size
}
