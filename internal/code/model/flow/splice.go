package flow

import "slices"

// A shift renumbers the cells and scopes of a Body that is copied into another.
type shift struct {
	cells  ID
	scopes ScopeID
}

// splice appends a copy of src. It returns what it added to the numbers of cells and scopes.
func (b *Body) splice(src *Body) (ID, ScopeID) {
	by := shift{ID(len(b.Cells)) - firstCell, ScopeID(len(b.Scopes))}
	for _, c := range src.Cells[firstCell:] {
		c.Scope += by.scopes
		c.Values = shifted(c.Values, by, by.value)
		b.Cells = append(b.Cells, c)
	}
	for _, e := range src.Edges {
		e.To, e.From = by.cell(e.To), by.cell(e.From)
		b.Edges = append(b.Edges, e)
	}
	for _, s := range src.Scopes {
		s.Parent, s.host = s.Parent+by.scopes, s.host+by.scopes
		s.Params, s.Results, s.Object = shifted(s.Params, by, by.cell), shifted(s.Results, by, by.cell), by.cell(s.Object)
		b.Scopes = append(b.Scopes, s)
	}
	b.Calls = slices.Grow(b.Calls, len(src.Calls))
	for _, c := range src.Calls {
		c.Scope += by.scopes
		c.Callee, c.Args, c.Results = by.operand(c.Callee), shifted(c.Args, by, by.operand), shifted(c.Results, by, by.cell)
		if c.Method != "" {
			c.Args = slices.Clone(c.Args) // devirtualization replaces the receiver
		}
		b.Calls = append(b.Calls, c)
	}
	b.Sites = slices.Grow(b.Sites, len(src.Sites))
	for _, s := range src.Sites {
		s.Scope, s.Cell, s.Boxed = s.Scope+by.scopes, by.cell(s.Cell), by.value(s.Boxed)
		b.Sites = append(b.Sites, s)
	}
	return by.cells, by.scopes
}

// shifted maps the elements of list, or shares it if no number changes.
func shifted[T any](list []T, by shift, move func(T) T) []T {
	if by == (shift{}) || len(list) == 0 {
		return list
	}
	moved := make([]T, len(list))
	for i, x := range list {
		moved[i] = move(x)
	}
	return moved
}

func (by shift) cell(id ID) ID {
	if id < firstCell {
		return id
	}
	return id + by.cells
}

func (by shift) value(v Value) Value {
	switch v.Kind {
	case Alias:
		v.Ref += int32(by.cells)
	case Lambda:
		v.Ref += int32(by.scopes)
	}
	return v
}

func (by shift) operand(o Operand) Operand {
	return Operand{by.cell(o.Cell), o.Derefs, by.value(o.Value)}
}
