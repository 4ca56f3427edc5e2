package flow

import (
	"slices"
	"sync"
)

// Most bodies are needed only until they are linked or solved, so they are built in recycled slices.
var recycled = sync.Pool{New: func() any { return new(Body) }}

// NewBody returns a Body that has only the outside cells. In the end, call Recycle or Keep.
func NewBody() *Body {
	b := recycled.Get().(*Body)
	b.Cells = append(b.Cells, make([]Cell, firstCell)...)
	return b
}

// Recycle empties b. Nothing may point into it.
func (b *Body) Recycle() {
	const mostCells = 2000
	if cap(b.Cells) <= mostCells {
		recycled.Put(&Body{Cells: emptied(b.Cells), Edges: emptied(b.Edges), Calls: emptied(b.Calls), Sites: emptied(b.Sites)})
	}
	*b = Body{}
}

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

// Keep moves b to slices that are no larger than it needs. Nothing may point into it.
func (b *Body) Keep() {
	kept := *b
	kept.Cells, kept.Edges, kept.Calls, kept.Sites = slices.Concat(b.Cells), slices.Concat(b.Edges), slices.Concat(b.Calls), slices.Concat(b.Sites)
	b.Recycle()
	*b = kept
}
