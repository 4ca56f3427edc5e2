package layout

import (
	"cmp"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/checking/check"
)

// A packing compares a struct with its smallest arrangement.
type packing struct {
	size, best int64
	headerOver int64 // size above which the allocator adds a header; 0 if it never does
	advice     string
}

// pack orders the fields of t by falling alignment, which leaves no gaps. A field of size zero goes
// first, because as the last one it is padded.
func pack(p *check.Pass, t *types.Named) packing {
	declared, ok := t.Underlying().(*types.Struct)
	shape := p.Model.Layout.Shape(t)
	if !ok || shape.Generic {
		return packing{}
	}
	sizes, widest := p.TypesSizes, p.TypesSizes.Alignof(t)
	rank := func(field *types.Var) int64 {
		if sizes.Sizeof(field.Type()) == 0 {
			return widest + 1
		}
		return sizes.Alignof(field.Type())
	}
	fields := slices.SortedStableFunc(declared.Fields(), func(a, b *types.Var) int { return cmp.Compare(rank(b), rank(a)) })
	packed := packing{size: shape.Size, best: sizes.Sizeof(types.NewStruct(fields, nil))}
	if word := sizes.Sizeof(types.Typ[types.Uintptr]); shape.Pointers {
		packed.headerOver = 8 * word * word // what one word of pointer bits covers
	}
	var narrow []string
	for _, field := range fields {
		if rank(field) < widest {
			narrow = append(narrow, field.Name())
		}
	}
	switch n := declared.NumFields(); {
	case n > 0 && rank(declared.Field(n-1)) > widest:
		packed.advice = "declare " + declared.Field(n-1).Name() + " first, and the other fields from wide to narrow"
	case len(narrow) > 0:
		packed.advice = "declare " + check.List(narrow) + " last, from wide to narrow"
	}
	return packed
}

// sizes returns the bytes that the struct takes now and at best, alone on the heap or as an element.
func (p packing) sizes(alone bool) (size, best int64) {
	if !alone || p.size == p.best {
		return p.size, p.best
	}
	return p.allocated(p.size), p.allocated(p.best)
}

// allocated returns the size class of an object.
func (p packing) allocated(size int64) int64 {
	const header, tiny, largest, page = 8, 16, 32 << 10, 8 << 10
	if p.headerOver > 0 && size > p.headerOver && size <= largest-header {
		size += header
	}
	if size > largest {
		return (size + page - 1) / page * page
	}
	// The classes are the same on every architecture, and append rounds up to them.
	return int64(cap(slices.Grow([]byte(nil), int(max(size, tiny)))))
}
