package prealloc

import (
	"fmt"
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// bufferedString reports a bytes.Buffer whose bytes are only ever copied to a string. A strings.Builder
// is no fix, because without Grow it takes more steps to reach a small or a large size.
func (c *checker) bufferedString(w writer) {
	if !w.isOnlyString() || w.shared && !c.onlyPrintedTo(w) {
		return
	}
	def, _ := c.Effects.Def(w.Var)
	cost := check.Cost{
		Rule: ruleBuffer, Node: def.Node(), Runs: w.writes[0].Node().Pos(), Also: w.nodes(), Subject: w.Name(), Price: finding.Price{Nanos: 35, Allocs: 1},
		What:   w.Name() + " allocates bytes that String then copies",
		Remedy: finding.Conditional("use a strings.Builder and call its Grow, if the length can be estimated"),
	}
	if cost.Fix = c.startOnStack(w).Build(); cost.Fix != nil {
		cost.Remedy = finding.Proven("append to a []byte whose first 64 bytes are on the stack", finding.Obscure)
	}
	c.Record(cost)
}

// onlyPrintedTo reports whether the address of w goes only to package fmt, to which any writer will do.
func (c *checker) onlyPrintedTo(w writer) bool {
	return !slices.ContainsFunc(w.writes, func(call inspector.Cursor) bool {
		receiver, _ := typed.Method(call.Node())
		return typed.CalleeIn(c.TypesInfo, call.Node(), "fmt") == "" && c.Effects.Var(receiver) != w.Var
	})
}

// startOnStack replaces a buffer by a slice that takes the same steps, the first of them on the stack.
// A Buffer itself cannot start there, since WriteRune lets its bytes escape.
//
//	var buf bytes.Buffer                buf := make([]byte, 0, 64)
//	buf.WriteByte(c)                    buf = append(growBuffer(buf, 1), c)
//	return buf.String()                 return string(buf)
func (c *checker) startOnStack(w writer) *rewrite.Fix {
	fix := c.src.Fix(w.decl, "Start "+w.Name()+" on the stack")
	// After Reset or Grow an empty buffer has a capacity, from which it grows in other steps.
	growsAlike := w.uses("String", "Len") && !c.reserved[w.Var]
	if !growsAlike || w.shared || c.Effects.Access(w.Var).Has(effects.Captured) {
		fix.Refuse()
		return fix
	}
	fix.ReplaceStmt(w.decl, fmt.Sprintf("%s := %s([]%s, 0, 64)", w.Name(), fix.Builtin("make"), fix.Builtin("byte")))
	for _, use := range c.Effects.Uses(w.Var) {
		call := use.Ident.Parent().Parent()
		_, method := typed.Method(call.Node())
		stmt, isStatement := idiom.Statement(call)
		switch fix.At(call); {
		case is.Postponed(call), isStatement != slices.Contains(writeMethods, method):
			fix.Refuse() // a write has no results any more, and a read is no statement
		case method == "String":
			fix.Replace(call.Node(), fix.Builtin("string")+"("+w.Name()+")")
		case method == "Len":
			fix.Replace(call.Node(), fix.Builtin("len")+"("+w.Name()+")")
		default:
			operand := call.Node().(*ast.CallExpr).Args[0]
			before, after := c.appendInPlaceOf(fix, w, method, operand)
			fix.ReplaceRange(stmt.Node().Pos(), operand.Pos(), w.Name()+" = "+before)
			fix.ReplaceRange(operand.End(), stmt.Node().End(), after)
		}
	}
	return fix.At(w.decl)
}

// appendInPlaceOf returns the text around the operand of a write, in the call that appends it instead.
func (c *checker) appendInPlaceOf(fix *rewrite.Fix, w writer, method string, operand ast.Expr) (before, after string) {
	grow := fix.Helper("growBuffer", func() string { return growBuffer(fix) })
	switch method {
	case "WriteByte":
		return fmt.Sprintf("%s(%s(%s, 1), ", fix.Builtin("append"), grow, w.Name()), ")"
	case "WriteRune":
		return fix.Helper("appendRune", func() string { return appendRune(fix, grow) }) + "(" + w.Name() + ", ", ")"
	case "WriteString":
		return fix.Helper("appendString", func() string { return appendString(fix, grow) }) + "(" + w.Name() + ", ", ")"
	}
	if !c.Effects.CanRepeat(operand) || c.TypesInfo.Types[operand].IsNil() {
		fix.Refuse()
	}
	return fmt.Sprintf("%s(%s(%s, %s(%s)), ", fix.Builtin("append"), grow, w.Name(), fix.Builtin("len"), c.src.Text(operand)), "...)"
}

func growBuffer(fix *rewrite.Fix) string {
	for _, name := range []string{"append", "cap", "int", "len", "nil"} {
		fix.Builtin(name)
	}
	return `// %[1]s returns b with room for n more bytes. It grows in the steps of a bytes.Buffer.
func %[1]s(b []byte, n int) []byte {
	if n <= cap(b)-len(b) {
		return b
	}
	if n += len(b); len(b) > 0 && n < 2*cap(b) {
		n = 2 * cap(b)
	}
	return append(append([]byte(nil), make([]byte, n)...)[:0], b...)
}`
}

func appendRune(fix *rewrite.Fix, grow string) string {
	return `// %[1]s is the WriteRune of a bytes.Buffer, for a slice.
func %[1]s(b []byte, r ` + fix.Builtin("rune") + `) []byte {
	if 0 <= r && r < 0x80 {
		return append(` + grow + `(b, 1), byte(r))
	}
	b = ` + grow + `(b, 4)
	return b[:len(b)+` + fix.Qualified("unicode/utf8", "EncodeRune") + `(b[len(b):cap(b)], r)]
}`
}

func appendString(fix *rewrite.Fix, grow string) string {
	return `// %[1]s is the WriteString of a bytes.Buffer, for a slice.
func %[1]s(b []byte, s ` + fix.Builtin("string") + `) []byte {
	return append(` + grow + `(b, len(s)), s...)
}`
}
