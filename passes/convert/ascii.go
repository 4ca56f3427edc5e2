package convert

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/findings/finding"
)

const runeString = `// %[1]s is string(r), but allocates nothing for ASCII: the runtime has every string of one byte.
func %[1]s(r rune) string {
	if 0 <= r && r < 0x80 {
		return string([]byte{byte(r)})
	}
	return string(r)
}`

// checkASCII reports a string of one character that is on the heap.
//
//	token{text: string(r)}              token{text: runeString(r)}
func (k checker) checkASCII(c inspector.Cursor) {
	conversion := c.Node().(*ast.CallExpr)
	operand := k.TypesInfo.Types[conversion.Args[0]]
	basic, _ := operand.Type.Underlying().(*types.Basic)
	isCharacter := basic != nil && (basic.Kind() == types.Rune || basic.Kind() == types.Byte)
	if !isCharacter || operand.Value != nil || k.Model.Escapes(conversion) != model.Yes {
		return
	}
	// A caller that inlines the function may keep the string on its stack, and might not inline the helper too.
	function, _ := effects.Func(c)
	if decl, ok := function.Node().(*ast.FuncDecl); !ok || k.Model.Inlinable(k.TypesInfo.Defs[decl.Name].(*types.Func)) {
		return
	}
	fix := k.src.Fix(c, "Allocate nothing for ASCII")
	for _, name := range []string{"byte", "rune", "string"} {
		fix.Builtin(name)
	}
	text := k.src.Text(conversion.Args[0])
	if !types.Identical(operand.Type, types.Typ[types.Rune]) {
		text = "rune(" + text + ")"
	}
	// A conversion may read its operand after the calls beside it, and a call does so in order.
	if k.Effects.DisturbedAfter(c, conversion.Args[0]) {
		fix.Unless("a later call in the statement changes the character")
	}
	fix.Replace(conversion, fix.Helper("runeString", func() string { return runeString })+"("+text+")")
	cost := check.Cost{Rule: asciiRule}
	cost.Remedy, cost.Fix = fix.Offer("below 0x80, convert a []byte of that one byte, which allocates nothing", finding.Obscure)
	k.record(conversion, cost)
}
