package tune

import (
	"encoding"
	"io"
	"unsafe"

	"tune/rules"
)

// What a string is a view of, or a callback gets, must not be reused.

func written(a encoding.TextAppender, w io.Writer) {
	b, _ := a.AppendText(make([]byte, 0, 64)) // want `from a sync.Pool`
	w.Write(b)
}

func viewed(a encoding.TextAppender) string {
	b, _ := a.AppendText(make([]byte, 0, 64))
	return unsafe.String(unsafe.SliceData(b), len(b))
}

func viewedByCast(w io.Writer) string {
	b := make([]byte, 64)
	w.Write(b)
	return *(*string)(unsafe.Pointer(&b))
}

func viewedElsewhere(a encoding.TextAppender) string {
	b, _ := a.AppendText(make([]byte, 0, 64))
	return rules.View(b)
}

type Tx struct{ open *bool }

//go:noinline
func begin() *Tx { return &Tx{} }

func Managed(fn func(*Tx)) bool {
	tx := begin()
	fn(tx)
	return tx.open != nil
}

// Goroutines may share what no method changes.
type Document struct{ name string }

func (d *Document) paragraph(into *filler) {
	*into = &paragraph{text: d.name} // want `let the callers of paragraph pass`
}
