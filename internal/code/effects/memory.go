package effects

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// A location is a piece of memory. Two locations can overlap only if their types allow it.
type location struct {
	typ     types.Type
	root    *types.Var // the variable whose own storage holds the location, if known
	owner   *types.Var // or the variable that holds the slice, map or pointer that leads to it
	field   *types.Var // the innermost field that holds the location, if known
	within  types.Type // the widest type known to surround the location
	element bool       // within is the element type of a slice
	entries bool       // the location is the contents of a map of type typ
}

// locationOf returns the memory that e denotes. It fails if e is a temporary.
func (x *Index) locationOf(e ast.Expr) (location, bool) {
	e = ast.Unparen(e)
	t := x.info.TypeOf(e)
	if v := x.Var(e); v != nil {
		return location{typ: v.Type(), root: v, within: v.Type()}, true
	}
	switch e := e.(type) {
	case *ast.StarExpr:
		return x.behind(e.X)
	case *ast.SelectorExpr:
		if selection := x.info.Selections[e]; selection != nil && selection.Kind() == types.FieldVal {
			return x.fieldOf(e.X, selection)
		}
	case *ast.IndexExpr:
		switch x.Core(e.X).(type) {
		case *types.Array:
			p, ok := x.locationOf(e.X)
			p.typ = t
			return p, ok
		case *types.Slice, *types.Pointer, *types.Map, nil:
			return x.behind(e.X)
		}
	}
	return location{}, false
}

func (x *Index) fieldOf(operand ast.Expr, selection *types.Selection) (location, bool) {
	t := x.info.TypeOf(operand)
	p, ok := x.locationOf(operand)
	for depth, i := range selection.Index() {
		if pointer, indirect := core(t).(*types.Pointer); indirect {
			t = pointer.Elem()
			if p, ok = (location{within: t}), true; depth == 0 {
				p, _ = x.behind(operand)
			}
		}
		field := core(t).(*types.Struct).Field(i)
		if t = field.Type(); !p.entries {
			p.typ, p.field = t, field
		}
	}
	return p, ok
}

// behind returns the memory that a pointer, slice or map refers to.
func (x *Index) behind(e ast.Expr) (location, bool) {
	e = ast.Unparen(e)
	switch e := e.(type) {
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return x.locationOf(e.X)
		}
	case *ast.SliceExpr:
		if is.A[*types.Array](x.Core(e.X)) {
			return x.locationOf(e.X)
		}
		return x.behind(e.X)
	}
	p := location{owner: x.Var(e)}
	switch t := x.Core(e).(type) {
	case *types.Pointer:
		p.typ = t.Elem()
	case *types.Slice:
		p.typ, p.element = t.Elem(), true
	case *types.Map:
		p.typ, p.entries = t, true
	case nil:
		p.typ = x.info.TypeOf(e) // a type parameter, which overlaps everything
	default:
		return p, false
	}
	p.within = p.typ
	return p, p.typ != nil
}

// overlap reports whether a and b can share memory while the code at n runs.
func (x *Index) overlap(a, b location, n ast.Node) bool {
	switch {
	case a.root != nil && b.root != nil:
		return a.root == b.root && !siblings(a, b)
	case a.owner != nil && a.owner == b.owner:
		return !siblings(a, b)
	case !x.exposed(a, n) || !x.exposed(b, n):
		return false
	case a.entries || b.entries:
		return a.entries == b.entries && alike(a.typ, b.typ)
	case a.root != nil && !x.addressed(a.root), b.root != nil && !x.addressed(b.root):
		return false // no pointer leads into that variable
	}
	return !siblings(a, b) && (a.fitsIn(b) || b.fitsIn(a))
}

// exposed reports whether code that does not name p's variable can reach p while n runs.
func (x *Index) exposed(p location, n ast.Node) bool {
	if p.root != nil {
		return !x.Private(p.root) && !x.Fixed(p.root)
	}
	return p.owner == nil || !x.owns(p.owner, n)
}

func (x *Index) addressed(v *types.Var) bool {
	return x.Access(v).Has(Addressed) || x.sharedWithOthers(v)
}

// siblings reports whether a and b lie in fields of different names, neither within the other.
// Names are compared, because a pointer converts between structs with the same fields.
func siblings(a, b location) bool {
	if a.field == nil || b.field == nil || a.field.Name() == b.field.Name() {
		return false
	}
	return !holdsField(a.field.Type(), b.field.Name()) && !holdsField(b.field.Type(), a.field.Name())
}

// fitsIn reports whether the memory around p can be a part of the memory around outer, such that
// the two locations meet.
func (p location) fitsIn(outer location) bool {
	if p.root != nil {
		return false // a variable is no part of anything
	}
	if alike(p.within, outer.within) {
		return outer.root == nil || !p.element
	}
	isPart := func(t types.Type) bool {
		array, ok := t.Underlying().(*types.Array)
		if p.element {
			return ok && alike(array.Elem(), p.within) || open(t)
		}
		return alike(t, p.within) || convertsFrom(p.within, t)
	}
	if outer.element && convertsFrom(p.within, types.NewSlice(outer.within)) {
		return true
	}
	isOuter := func(t types.Type) bool { return alike(t, outer.typ) }
	return typed.Holds(outer.within, isPart) && (typed.Holds(outer.typ, isPart) || typed.Holds(p.within, isOuter))
}

// convertsFrom reports whether a pointer to array can be made from a slice of the elements of t.
func convertsFrom(array, t types.Type) bool {
	to, ok := array.Underlying().(*types.Array)
	from, _ := t.Underlying().(interface{ Elem() types.Type })
	canSlice := is.A[*types.Array](from) || is.A[*types.Slice](from)
	return ok && canSlice && alike(to.Elem(), from.Elem())
}

// alike reports whether one piece of memory can have both types.
func alike(a, b types.Type) bool {
	return types.IdenticalIgnoreTags(a.Underlying(), b.Underlying()) || open(a) || open(b)
}

// open reports whether t depends on a type parameter, and so may turn out to be any type.
func open(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Named:
		for argument := range t.TypeArgs().Types() {
			if open(argument) {
				return true
			}
		}
	case *types.Map:
		return open(t.Key()) || open(t.Elem())
	case interface{ Elem() types.Type }:
		return open(t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if open(field.Type()) {
				return true
			}
		}
	}
	return false
}

func holdsField(t types.Type, name string) bool {
	return typed.Holds(t, func(t types.Type) bool {
		if fields, ok := t.Underlying().(*types.Struct); ok {
			for field := range fields.Fields() {
				if field.Name() == name {
					return true
				}
			}
		}
		return is.TypeParam(t)
	})
}
