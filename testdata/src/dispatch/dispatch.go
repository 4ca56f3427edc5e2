package dispatch

import (
	"context"
	"io"
	"strconv"
)

type Model interface{ Update(int) }

type counter struct{ n int }

func (c *counter) Update(n int) { c.n += n }

func Tight(models []Model, src int) {
	for _, m := range models {
		m.Update(src) // want `^m.Update is called through the interface Model on every iteration; a profile-guided build can devirtualize it \(dispatch/indirect\)$`
	}
}

func OncePerLoop(a, b Model, n int) {
	for i := range n {
		a.Update(i) // want `one of 2 such calls`
		b.Update(i)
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
		model.Update(i) // want `only \*counter reaches it, so assert that type once before the loop`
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
		if err := w.WriteByte(b); err != nil { // want `handle many elements in one call of Write`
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

func NotTight(models []Model, texts []string) {
	for i, m := range models {
		n, _ := strconv.Atoi(texts[i])
		m.Update(n)
	}
}

type iterator interface{ Next() bool }

func LeftOut(ctx context.Context, it iterator, errs []error, n int) (length int) {
	for range n {
		if it.Next() {
			length++
		}
	}
	for _, err := range errs {
		length += len(err.Error())
	}
	for range n {
		if ctx.Value(0) != nil {
			length++
		}
	}
	return length
}
