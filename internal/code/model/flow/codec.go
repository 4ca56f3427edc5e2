package flow

import (
	"encoding/binary"
	"slices"
)

// bodyLimit bounds the encoding of a function with its Body. Only large literals get near it.
const bodyLimit = 16 << 10

// Encode returns the deterministic encoding of f, without positions. Before it writes a function
// it calls finish, which must solve it and reports whether its Body has to be kept.
func Encode(f *Func, finish func(*Func) bool) []byte {
	c := codec{finish: finish}
	c.function(f, true)
	if len(c.data) > bodyLimit {
		c.data = nil
		c.function(f, false)
	}
	return c.data
}

// Decode is the inverse of Encode.
func Decode(data []byte) *Func {
	f := new(Func)
	(&codec{data: data}).function(f, true)
	return f
}

// A codec writes if it has finish, and reads otherwise, so that the format is described once.
type codec struct {
	data   []byte
	finish func(*Func) bool
	open   []*Func // whose bodies are being written
}

func (c *codec) writing() bool { return c.finish != nil }

func number[T ~int | ~int8 | ~int32 | ~int64 | ~uint8 | ~uint64](c *codec, p *T) {
	if c.writing() {
		c.data = binary.AppendVarint(c.data, int64(*p))
		return
	}
	n, size := binary.Varint(c.data)
	*p, c.data = T(n), c.data[size:]
}

func (c *codec) flags(flags ...*bool) {
	var bits uint8
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	number(c, &bits)
	for i, flag := range flags {
		if !c.writing() {
			*flag = bits&(1<<i) != 0
		}
	}
}

func (c *codec) text(p *string) {
	n := len(*p)
	number(c, &n)
	if c.writing() {
		c.data = append(c.data, *p...)
		return
	}
	*p, c.data = string(c.data[:n]), c.data[n:]
}

func list[T any](c *codec, p *[]T, element func(*T)) {
	n := len(*p)
	number(c, &n)
	if !c.writing() && n > 0 {
		*p = make([]T, n)
	}
	for i := range *p {
		element(&(*p)[i])
	}
}

func optional[T any](c *codec, p **T, element func(*T)) {
	present := *p != nil
	c.flags(&present)
	if present && !c.writing() {
		*p = new(T)
	}
	if present {
		element(*p)
	}
}

func (c *codec) id(p *ID) { number(c, p) }

func (c *codec) function(f *Func, withBody bool) {
	body, vague := &f.Body, &f.Vague
	if c.writing() {
		if needed := c.finish(f) && f.Body != nil && !slices.Contains(c.open, f); !needed || !withBody || len(c.data) > bodyLimit {
			body, vague = new(*Body), new(f.Vague || needed)
		}
	}
	c.text(&f.Name)
	c.flags(&f.Workspace, &f.Holds, &f.Temporary, vague)
	number(c, &f.UintptrTo)
	number(c, &f.Cost)
	number(c, &f.Obstacle)
	number(c, &f.LastResult)
	number(c, &f.Sites)
	number(c, &f.Usual)
	number(c, &f.Callbacks)
	number(c, &f.WarmCallbacks)
	list(c, &f.Leaks, func(l *Leak) {
		number(c, &l.Param)
		number(c, &l.To)
		number(c, &l.Derefs)
		number(c, &l.Move)
	})
	optional(c, &f.Overhead, c.alloc)
	optional(c, &f.First, c.alloc)
	list(c, &f.Boxes, c.alloc)
	c.open = append(c.open, f)
	optional(c, body, c.body)
	c.open = c.open[:len(c.open)-1]
}

func (c *codec) alloc(a *Alloc) {
	number(c, &a.Kind)
	number(c, &a.Generic)
	number(c, &a.Condition)
	number(c, &a.Ending)
	c.flags(&a.Sure, &a.Cold, &a.Always)
	c.text(&a.Label)
	list(c, &a.Chain, c.text)
}

func (c *codec) body(b *Body) {
	list(c, &b.Cells, func(cell *Cell) {
		number(c, &cell.Role)
		number(c, &cell.Scope)
		number(c, &cell.Depth)
		c.flags(&cell.Opaque, &cell.Rebound)
		list(c, &cell.Values, c.value)
	})
	list(c, &b.Edges, func(e *Edge) {
		number(c, &e.To)
		number(c, &e.From)
		number(c, &e.Derefs)
	})
	list(c, &b.Scopes, func(s *Scope) {
		number(c, &s.Parent)
		number(c, &s.Object)
		number(c, &s.Cost)
		c.flags(&s.Captures, &s.Big)
		list(c, &s.Params, c.id)
		list(c, &s.Results, c.id)
	})
	list(c, &b.Calls, func(call *Call) {
		c.operand(&call.Callee)
		c.text(&call.Method)
		c.flags(&call.IO, &call.LargeTypeArg)
		list(c, &call.TypeArgs, func(arg *TypeArg) {
			number(c, &arg.Boxing)
			number(c, &arg.Param)
		})
		list(c, &call.Args, c.operand)
		list(c, &call.Results, c.id)
		number(c, &call.Scope)
		number(c, &call.Depth)
		number(c, &call.Ending)
		number(c, &call.Branches)
		number(c, &call.OnFailure)
		c.flags(&call.NoInline, &call.Unmade, &call.Cold, &call.Always)
	})
	list(c, &b.Sites, func(s *Site) {
		number(c, &s.Kind)
		number(c, &s.Cell)
		number(c, &s.Scope)
		number(c, &s.OnHeap)
		number(c, &s.OnStack)
		number(c, &s.Generic)
		c.value(&s.Boxed)
		number(c, &s.Condition)
		number(c, &s.Ending)
		number(c, &s.Branches)
		c.flags(&s.ZeroCopy, &s.Cold, &s.Always)
		c.text(&s.Label)
	})
}

func (c *codec) operand(o *Operand) {
	number(c, &o.Cell)
	number(c, &o.Derefs)
	c.value(&o.Value)
}

func (c *codec) value(v *Value) {
	number(c, &v.Kind)
	switch v.Kind {
	case Alias, Lambda:
		number(c, &v.Ref)
	case Function:
		optional(c, &v.Func, func(f *Func) { c.function(f, true) })
	case Typed:
		optional(c, &v.Type, c.concrete)
	}
}

// concrete carries the summaries of a type's methods, since importers may be unable to name it.
func (c *codec) concrete(t *Concrete) {
	type entry struct {
		name string
		Method
	}
	var entries []entry
	if c.writing() {
		for _, name := range t.Listed() {
			if m, ok := t.Method(name); ok {
				entries = append(entries, entry{name, m})
			}
		}
	}
	c.text(&t.Name)
	list(c, &entries, func(e *entry) {
		c.text(&e.name)
		number(c, &e.Derefs)
		optional(c, &e.Func, func(f *Func) { c.function(f, false) })
	})
	if c.writing() {
		return
	}
	t.Listed = func() (names []string) {
		for _, e := range entries {
			names = append(names, e.name)
		}
		return names
	}
	t.Method = func(name string) (Method, bool) {
		if i := slices.IndexFunc(entries, func(e entry) bool { return e.name == name }); i >= 0 {
			return entries[i].Method, true
		}
		return Method{}, false
	}
}
