package format

import (
	"go/ast"
	gofmt "go/format"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
)

// concatHelper equals + for any arguments, so the string stays valid wherever the program reads it. It
// allocates only where + does. A plain builder would copy a lone part, and double for a third one.
const concatHelper = `// %[1]s returns s followed by parts. It builds the result in b, where the next
// call can add to it without copying s.
func %[1]s(b *strings.Builder, s string, parts ...string) string {
	size, last := len(s), ""
	for _, part := range parts {
		if part != "" {
			size, last = size+len(part), part
		}
	}
	if last == "" || len(last) == size {
		return s + last // which copies nothing
	}
	if size > b.Cap() || s != b.String() {
		room := size // at first; then double while short, and later a tenth more
		if b.Len() > 0 && size <= 128 {
			room *= 2
		} else if more := len(s) + len(s)/10; b.Len() > 0 && more > size {
			room = more
		}
		b.Reset()
		b.Grow(room)
		b.WriteString(s)
	}
	for _, part := range parts {
		b.WriteString(part)
	}
	return b.String()
}`

// builderFix lets the additions of a loop share a strings.Builder.
//
//	                    var b strings.Builder
//	for ... { s += w }  for ... { s = concat(&b, s, w) }
func (k *checker) builderFix(g growth) *analysis.SuggestedFix {
	additions, ok := k.additionsIn(g)
	if !ok || !k.Effects.CanRepeat(g.target) {
		return nil
	}
	const fewIterations = 8 // up to here the helper saves less than it takes
	if count, known := k.Paths.Iterations(k.Paths.At(g.stmt.Node().Pos()).Loop); known && count.Constant && count.N <= fewIterations {
		return nil
	}
	fix := k.src.Fix(g.loop, "Build the string in a strings.Builder")
	fix.SavesQuadraticCopying()
	name, builder := fix.Fresh("b", "sb", "builder"), fix.Qualified("strings", "Builder")
	fix.InsertBefore(g.loop, "var "+name+" "+builder)
	fix.Builtin("len")
	fix.Builtin("string")
	helper := fix.Helper("concat", func() string { return strings.Replace(concatHelper, "strings.Builder", builder, 1) })
	for _, c := range additions {
		k.callHelper(fix.At(c), c.Node().(*ast.AssignStmt), helper+"(&"+name+", ")
	}
	return fix.Build()
}

// additionsIn returns the statements of the loop that add to the string. It fails if other code may
// assign it, after which each addition would start over, or if the builder would not stay on the stack.
func (k *checker) additionsIn(g growth) (additions []inspector.Cursor, ok bool) {
	if effects.TooLong(g.loop.Node().Pos(), g.loop.Node().End()) {
		return nil, false
	}
	for _, w := range k.Effects.Writers(g.loop.Node(), k.Effects.Storage(g.target)) {
		assign, assigns := w.Node.(*ast.AssignStmt)
		if !assigns || !k.Effects.Same(assign.Lhs[0], g.target) {
			return nil, false
		}
		c, _ := g.loop.FindNode(assign)
		if len(k.added(assign)) == 0 || k.mayBeInClosure(c, g) {
			return nil, false
		}
		additions = append(additions, c)
	}
	return additions, len(additions) > 0
}

// mayBeInClosure reports whether c is in the body of a range over a function that may escape. The
// model tells only by a variable that the body assigns.
func (k *checker) mayBeInClosure(c inspector.Cursor, g growth) bool {
	for loop := range effects.Loops(c) {
		if g.loop.Contains(loop) && is.RangeOverFunc(k.TypesInfo, loop.Node()) {
			return !is.Local(k.Effects.Var(g.target)) || k.Model.VarEscapes(g.root) != model.No
		}
	}
	return false
}

// callHelper turns an addition into a call that starts with opening.
func (k *checker) callHelper(fix *rewrite.Fix, assign *ast.AssignStmt, opening string) {
	target, terms := assign.Lhs[0], k.added(assign)
	if len(terms) > maxPieces || k.sparedCopies(terms) > 0 {
		fix.Refuse()
	}
	// Go does not say whether either form reads the string before or after a call among the terms.
	if k.Effects.Disturbs(assign.Rhs[0], target) {
		fix.Refuse()
	}
	name, before, after, closing := k.src.Text(target), "", "", ")"
	if t := k.TypesInfo.TypeOf(target); !is.String(t) {
		opening, before, after, closing = fix.Type(t)+"("+opening, "string(", ")", "))"
	}
	// The terms stay where they are, so that other fixes can edit them too.
	pos, text := assign.Pos(), name+" = "+opening+before+name+after
	for _, term := range terms {
		gap, open, shut := " ", before, after
		if strings.Contains(k.src.Between(pos, term.Pos()), "\n") {
			gap = fix.Continuation()
		}
		if is.A[*ast.BasicLit](term) {
			open, shut = "", ""
		}
		text += "," + gap + open
		if spaced := asArgument(k.src.Text(term)); spaced != k.src.Text(term) && is.A[*ast.SliceExpr](term) {
			text += spaced + shut
			continue
		}
		fix.ReplaceRange(pos, term.Pos(), text)
		pos, text = term.End(), shut
	}
	fix.ReplaceRange(pos, assign.End(), text+closing)
}

// asArgument returns an expression as gofmt spaces it among other arguments.
func asArgument(text string) string {
	spaced, err := gofmt.Source([]byte("f(0, " + text + ")"))
	if err != nil || strings.Contains(text, "\n") {
		return text
	}
	return string(spaced[len("f(0, ") : len(spaced)-1])
}

// sparedCopies counts the terms of a concatenation that convert bytes without the heap only because
// they stand next to a constant.
func (k *checker) sparedCopies(terms []ast.Expr) (n int) {
	if !slices.ContainsFunc(terms, k.isConstant) {
		return 0
	}
	for _, term := range terms {
		from, converts := typed.Converted(k.TypesInfo, ast.Unparen(term))
		if converts && is.A[*types.Slice](k.Effects.Core(from)) && !k.isDecimalOnStack(from) {
			n++
		}
	}
	return n
}

// isDecimalOnStack reports whether e is what a fix writes for an integer. So short a text is converted on the stack.
func (k *checker) isDecimalOnStack(e ast.Expr) bool {
	name := typed.CalleeIn(k.TypesInfo, e, "strconv")
	if name != "AppendInt" && name != "AppendUint" {
		return false
	}
	args := e.(*ast.CallExpr).Args
	room, isCall := args[0].(*ast.CallExpr)
	if !isCall || k.Effects.Builtin(room) != "make" {
		return false
	}
	length, known := typed.Integer(k.TypesInfo, room.Args[1])
	base, _ := typed.Integer(k.TypesInfo, args[len(args)-1])
	return known && length == 0 && base == 10
}
