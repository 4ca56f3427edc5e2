package format

import (
	"fmt"
	"go/ast"
	gofmt "go/format"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
)

// fewAdditions is how many additions it takes until a builder saves more time than it costs.
const fewAdditions = 8

// bufferHelper equals += for any arguments, so the string stays valid wherever the program reads it. It
// allocates only where += does. A plain builder would copy a lone part, and double for a third one.
const bufferHelper = `// A %[1]s keeps room after a string that a loop adds to.
type %[1]s struct {
	text      strings.Builder
	additions int
}

// extend adds parts to *s, and copies *s only when the room runs out.
func (b *%[1]s) extend(s *string, parts ...string) {
	size, last := len(*s), ""
	for _, part := range parts {
		if part != "" {
			size, last = size+len(part), part
		}
	}
	if last == "" {
		return
	}
	if len(last) == size {
		*s = *s + last // which copies nothing
		return
	}
	if size > b.text.Cap() || *s != b.text.String() {
		room := size + b.text.Len()/8 + 64
		b.text.Reset()
		b.text.Grow(room)
		b.text.WriteString(*s)
	}
	for _, part := range parts {
		b.text.WriteString(part)
	}
	*s = b.text.String()
}`

// concatHelper takes the type of the buffer, the parts as a list and as a sum, fewAdditions and an operator. Each number
// of parts has its own, since only so can it use +. With one or two it costs just under what the compiler inlines.
const concatHelper = `// %%[1]s does *s += %[3]s, but after the first few times without copying all of *s.
func %%[1]s(b *%[1]s, s *string, %[2]s string) {
	if b.additions < %[4]d {
		b.additions++
		*s %[5]s %[3]s
	} else {
		b.extend(s, %[2]s)
	}
}`

// builderFix lets the additions of a loop share a strings.Builder.
//
//	                    var b concatBuffer
//	for ... { s += w }  for ... { concat(&b, &s, w) }
func (k *checker) builderFix(g growth) *analysis.SuggestedFix {
	additions, ok := k.additionsIn(g)
	if !ok || !k.Effects.CanRepeat(g.target) || !k.Effects.CanAddress(g.target) {
		return nil
	}
	if count, known := k.Paths.Iterations(k.Paths.At(g.stmt.Node().Pos()).Loop); known && count.Constant && count.N <= fewAdditions {
		return nil
	}
	fix := k.src.Fix(g.loop, "Build the string in a strings.Builder")
	name := fix.Fresh("b", "sb", "builder")
	for _, builtin := range []string{"len", "int", "string"} {
		fix.Builtin(builtin)
	}
	buffer := fix.Helper("concatBuffer", func() string {
		return strings.Replace(bufferHelper, "strings.Builder", fix.Qualified("strings", "Builder"), 1)
	})
	fix.InsertBefore(g.loop, "var "+name+" "+buffer)
	for _, c := range additions {
		assign := c.Node().(*ast.AssignStmt)
		k.callHelper(fix, assign, concatFor(fix.At(c), buffer, len(k.added(assign)))+"(&"+name+", ")
	}
	return fix.Build()
}

// concatFor returns the name of the helper that adds n parts.
func concatFor(fix *rewrite.Fix, buffer string, n int) string {
	name, parts, operator := "concat", []string{"part"}, "= *s +" // += lets a lone operand escape
	if n > 1 {
		name, parts, operator = name+strconv.Itoa(n), nil, "+="
		for i := range n {
			parts = append(parts, "p"+strconv.Itoa(i+1))
		}
	}
	return fix.Helper(name, func() string {
		return fmt.Sprintf(concatHelper, buffer, strings.Join(parts, ", "), strings.Join(parts, " + "), fewAdditions, operator)
	})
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
	isNestedSum := func(term ast.Expr) bool { return isSum(ast.Unparen(term)) && !k.isConstant(term) } // as an argument it is a string of its own
	if len(terms) > maxPieces || k.sparedCopies(terms) > 0 || slices.ContainsFunc(terms, isNestedSum) {
		fix.Refuse()
	}
	// Go does not say whether either form reads the string before or after a call among the terms.
	if k.Effects.Disturbs(assign.Rhs[0], target) {
		fix.Refuse()
	}
	address, before, after := "&"+k.src.Text(target), "", ""
	if pointer, ok := target.(*ast.StarExpr); ok {
		address = k.src.Text(pointer.X)
	}
	if !is.String(k.TypesInfo.TypeOf(target)) {
		address, before, after = "(*string)("+address+")", "string(", ")"
	}
	// The terms stay where they are, so that other fixes can edit them too.
	pos, text := assign.Pos(), opening+address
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
	fix.ReplaceRange(pos, assign.End(), text+")")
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
