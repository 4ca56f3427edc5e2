package dispatch

import "io"

type Model interface{ Update(int) }

type counter struct{ n int }

func (c *counter) Update(n int) { c.n += n }

func Tight(models []Model, src int) {
	for _, m := range models {
		m.Update(src) // want `^m.Update is called through the interface Model on every iteration; if one type dominates, a profile-guided build can devirtualize it \(dispatch/indirect\)$`
	}
}

type engine struct{ model, mixed Model }

func NewEngine(other Model) *engine {
	e := &engine{model: new(counter), mixed: new(counter)}
	e.mixed = other
	return e
}

func (e *engine) OneType(n int) {
	model := e.model
	for i := range n {
		model.Update(i) // want `only \*counter reaches it outside tests, so if it is never nil, assert that type once before the loop`
	}
	for i := range n {
		e.mixed.Update(i) // want `profile-guided`
	}
}

type byteSink interface {
	io.Writer
	io.ByteWriter
}

func Bulk(w byteSink, data []byte) error {
	for _, b := range data {
		if err := w.WriteByte(b); err != nil { // want `handle many in one call of Write`
			return err
		}
	}
	return nil
}

func Devirtualized(n int) {
	var m Model = new(counter)
	for i := range n {
		m.Update(i)
	}
}

type op interface {
	Eval(int) int
	Apply(int) int
}

func AnyName(o op, n int) int {
	for range n {
		n = o.Eval(n)  // want `o.Eval is called`
		n = o.Apply(n) // want `o.Apply is called`
	}
	return o.Eval(n) // want `on every call; if one type dominates`
}

type node struct{ model Model }

var nodes = []node{{new(counter)}, {model: new(counter)}}

func Varying(n int) {
	for i, each := range nodes {
		each.model.Update(i + n) // want `only \*counter reaches it, so unless a test needs the interface, declare it with that type`
	}
}
