// Package target answers what depends on the architecture and the toolchain being compiled for.
package target

import (
	"go/types"
	"sync"

	"honnef.co/go/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/typed"
)

// Limits of the compiler, in bytes.
const (
	MaxStackVariable = 128 << 10 // a larger declared variable is on the heap
	MaxStackObject   = 64 << 10  // as is a larger new, make or &T{}
	MaxStackBox      = 1024      // as is a larger value in an interface
	StackBuffer      = 32        // a string or a slice of unknown length that does not escape is on the heap if it is longer
	MaxCaptureCopy   = 128       // a closure holds a larger variable by reference
)

// MaxTypeArgument is the size up to which what the model says of generic code holds.
const MaxTypeArgument = MaxStackBox

// A Layout describes types on one architecture. It is safe for concurrent use.
type Layout struct {
	sizes types.Sizes
	word  int64

	mu     sync.Mutex
	shapes map[types.Type]Shape
}

// A Shape is what the compiler needs to know of a type.
type Shape struct {
	Size     int64
	Bound    int64 // on a Generic size, if no type argument is over MaxTypeArgument
	Generic  bool  // Size is unknown, because it depends on a type parameter
	Pointers bool  // it may hold a pointer
}

// NewLayout returns the layout that sizes describes.
func NewLayout(sizes types.Sizes) *Layout {
	return &Layout{sizes: sizes, word: sizes.Sizeof(types.Typ[types.Uintptr]), shapes: map[types.Type]Shape{}}
}

// Shape returns the shape of t.
func (l *Layout) Shape(t types.Type) Shape {
	if param, ok := types.Unalias(t).(*types.TypeParam); ok {
		if core := typeutil.CoreType(param); core != nil {
			return l.Shape(core)
		}
		return Shape{Bound: MaxTypeArgument, Generic: true, Pointers: true}
	}
	switch u := t.Underlying().(type) {
	case *types.Basic:
		if u.Info()&types.IsUntyped != 0 || u.Kind() == types.Invalid {
			return Shape{Size: l.word}
		}
		return Shape{Size: l.sizes.Sizeof(u), Pointers: u.Kind() == types.String || u.Kind() == types.UnsafePointer}
	case *types.Slice:
		return Shape{Size: 3 * l.word, Pointers: true}
	case *types.Interface:
		return Shape{Size: 2 * l.word, Pointers: true}
	case *types.Struct, *types.Array:
		return l.composite(u)
	case *types.Tuple:
		return Shape{}
	}
	return Shape{Size: l.word, Pointers: true}
}

func (l *Layout) composite(t types.Type) Shape {
	l.mu.Lock()
	shape, ok := l.shapes[t]
	l.mu.Unlock()
	if ok {
		return shape
	}
	add := func(part types.Type) {
		s := l.Shape(part)
		shape.Bound += max(s.Size, s.Bound)
		_, param := types.Unalias(part).(*types.TypeParam)
		shape.Generic, shape.Pointers = shape.Generic || s.Generic || param, shape.Pointers || s.Pointers
	}
	switch t := t.(type) {
	case *types.Struct:
		for field := range t.Fields() {
			add(field.Type())
		}
	case *types.Array:
		add(t.Elem())
		shape.Pointers = shape.Pointers && t.Len() > 0
		shape.Bound = min(shape.Bound, MaxStackVariable+1) * min(t.Len(), MaxStackVariable+1)
	}
	if !shape.Generic {
		shape.Size, shape.Bound = l.sizes.Sizeof(t), 0
	}
	l.mu.Lock()
	l.shapes[t] = shape
	l.mu.Unlock()
	return shape
}

// AnyLarge reports whether a type argument is over MaxTypeArgument.
func (l *Layout) AnyLarge(arguments *types.TypeList) bool {
	for t := range arguments.Types() {
		if l.Shape(t).Size > MaxTypeArgument {
			return true
		}
	}
	return false
}

// Direct reports whether an interface holds a value of type t itself, and not a pointer to a copy.
func (l *Layout) Direct(t types.Type) bool {
	shape := l.Shape(t)
	return shape.Size == l.word && shape.Pointers
}

// A Boxing says for which values a conversion to an interface that escapes allocates.
type Boxing uint8

const (
	Never          Boxing = iota
	ByTypeArgument        // the type is generic
	UnlessSmall           // unless its bits are under 256
	UnlessEmpty           // unless it is "" or nil
	Always
)

// Boxing classifies conversions from t.
func (l *Layout) Boxing(t types.Type) Boxing {
	shape := l.Shape(t)
	switch {
	case shape.Generic:
		return ByTypeArgument
	case shape.Size == 0 || l.Direct(t):
		return Never
	}
	switch sole := soleComponent(t).(type) {
	case *types.Basic:
		if shape.Size == 1 {
			return Never
		} else if sole.Info()&types.IsString != 0 {
			return UnlessEmpty
		}
	case *types.Slice:
		return UnlessEmpty
	}
	integerSized := shape.Size == 2 || shape.Size == 4 || shape.Size == 8
	if integerSized && !shape.Pointers && l.sizes.Alignof(typed.Core(t)) == min(shape.Size, l.word) {
		return UnlessSmall
	}
	return Always
}

// soleComponent looks through structs of one field and arrays of one element.
func soleComponent(t types.Type) types.Type {
	for {
		switch u := typed.Core(t).(type) {
		case *types.Struct:
			if u.NumFields() != 1 {
				return u
			}
			t = u.Field(0).Type()
		case *types.Array:
			if u.Len() != 1 {
				return u
			}
			t = u.Elem()
		default:
			return u
		}
	}
}
