package prealloc

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// A slice that outgrows its first capacity goes on in steps that depend on it. Unless append would
// have reached that very capacity, they are other steps than before, and at some lengths add up to a
// quarter more bytes. So a fix gives a capacity that is enough, or one of append's own.

// stepWithin returns the largest capacity of at most so many bytes that an empty slice of elem reaches
// by appends that add the given counts. It returns 0 if that depends on their order or on the compiler.
func (c *checker) stepWithin(bytes int64, elem types.Type, adds []count) int64 {
	size, known := c.Model.Sizeof(elem)
	// With other sizes, the steps depend on whether the first elements are on the stack.
	isRegular := known && size > 0 && (size%8 == 0 || size&(size-1) == 0)
	if !isRegular || size > bytes || len(adds) == 0 {
		return 0
	}
	step := adds[0].constant
	differs := func(n count) bool {
		fitsAnyStep := n.constant*size <= 8 && step*size <= 8 // the least that is allocated
		return !n.isConstant() || n.constant != step && !fitsAnyStep
	}
	if slices.ContainsFunc(adds, differs) || step < 1 || size < 32 && step&(step-1) != 0 {
		return 0
	}
	word := reflect.TypeFor[byte]()
	if typed.Holds(elem, isReference) {
		word = reflect.TypeFor[*byte]()
	}
	// The runtime knows its own size classes.
	slice := reflect.New(reflect.SliceOf(reflect.ArrayOf(int(size)/int(word.Size()), word))).Elem()
	var reached int64
	for slice.Grow(int(step)); int64(slice.Cap())*size <= bytes; slice.Grow(1) {
		slice.SetLen(slice.Cap())
		reached = int64(slice.Cap())
	}
	return reached
}

func isReference(t types.Type) bool {
	return !is.Struct(t) && !is.Array(t) && !is.Basic(t, types.IsNumeric|types.IsBoolean)
}

// longestNumber is the most bytes in a decimal integer.
const longestNumber = 20

// isNumber reports whether e is the text of a decimal or hexadecimal integer, and of nothing else.
func (c *checker) isNumber(e ast.Expr) bool {
	if v := c.Effects.Var(e); is.Local(v) && c.Effects.Fixed(v) {
		e, _ = c.Effects.Initializer(v)
	}
	switch typed.CalleeIn(c.TypesInfo, e, "strconv") {
	case "Itoa":
		return true
	case "FormatInt", "FormatUint":
		return c.hasWideBase(e.(*ast.CallExpr))
	case "AppendInt", "AppendUint":
		call := e.(*ast.CallExpr)
		onto := ast.Unparen(call.Args[0])
		isNew := c.Effects.Builtin(onto) == "make" && c.isZero(onto.(*ast.CallExpr).Args[1])
		return c.hasWideBase(call) && (isNew || c.TypesInfo.Types[onto].IsNil())
	}
	return false
}

func (c *checker) hasWideBase(call *ast.CallExpr) bool {
	base, _ := typed.Integer(c.TypesInfo, call.Args[len(call.Args)-1])
	return base >= 10
}
