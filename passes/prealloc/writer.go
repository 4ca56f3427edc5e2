package prealloc

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A writer is a strings.Builder or bytes.Buffer that a function declares empty.
type writer struct {
	*types.Var
	decl    inspector.Cursor
	methods []string           // that are called on it
	writes  []inspector.Cursor // the calls of Write and its like, and those that are given its address
	grows   []ast.Expr         // the arguments of Grow
	shared  bool               // its address goes elsewhere too
}

// writerOf fails for a writer that is copied, replaced or captured, or to which a callee gives room.
func (c *checker) writerOf(v *types.Var, decl inspector.Cursor) (w writer, ok bool) {
	w = writer{Var: v, decl: decl}
	value, _ := c.Effects.Initializer(v)
	isPointer := is.A[*types.Pointer](v.Type())
	if !c.isZeroWriter(value, isPointer) || c.Effects.Access(v).Has(effects.Written|effects.Detached) {
		return w, false
	}
	for _, use := range c.Effects.Uses(v) {
		at := use.Ident
		if at.ParentEdgeKind() == edge.UnaryExpr_X && !isPointer {
			at = at.Parent()
		} else if _, name := typed.Method(at.Parent().Parent().Node()); at.Parent().ParentEdgeKind() == edge.CallExpr_Fun {
			if w.methods = append(w.methods, name); slices.Contains(writeMethods, name) {
				w.writes = append(w.writes, at.Parent().Parent())
			} else if name == "Grow" {
				w.grows = append(w.grows, at.Parent().Parent().Node().(*ast.CallExpr).Args[0])
			}
			continue
		} else if !isPointer {
			return w, false
		}
		if at.ParentEdgeKind() != edge.CallExpr_Args || c.isGrown(c.recipientOf(at)) {
			return w, false
		}
		w.shared, w.writes = true, append(w.writes, at.Parent())
	}
	return w, len(w.writes) > 0
}

// isGrown reports whether a function of the package calls Grow on its parameter v, which may be nil.
func (c *checker) isGrown(v *types.Var) bool {
	return v != nil && v.Pkg() == c.Pkg && slices.ContainsFunc(c.Effects.Uses(v), func(use effects.Use) bool {
		_, name := typed.Method(use.Ident.Parent().Parent().Node())
		return name == "Grow"
	})
}

var writeMethods = []string{"Write", "WriteByte", "WriteRune", "WriteString"}

func (c *checker) isZeroWriter(value ast.Expr, isPointer bool) bool {
	if address, ok := value.(*ast.UnaryExpr); ok {
		value = address.X
	}
	isNew := c.Effects.Builtin(value) == "new" && c.TypesInfo.Types[ast.Unparen(value).(*ast.CallExpr).Args[0]].IsType()
	isZeroValue := value == nil && !isPointer
	return isZeroValue || isNew || is.A[*ast.CompositeLit](value)
}

// uses reports whether no method is called on w but those that write and the given ones.
func (w writer) uses(methods ...string) bool {
	return !slices.ContainsFunc(w.methods, func(name string) bool { return !slices.Contains(writeMethods, name) && !slices.Contains(methods, name) })
}

// isOnlyString reports whether String is the one method that reads the text of w.
func (w writer) isOnlyString() bool {
	return slices.Contains(w.methods, "String") && w.uses("String", "Len", "Reset", "Grow")
}

func (w writer) nodes() (all []ast.Node) {
	for _, call := range w.writes {
		all = append(all, call.Node())
	}
	return all
}

// bufferedString reports a bytes.Buffer whose bytes are only ever copied to a string.
//
//	var buf bytes.Buffer                buf := bytes.NewBuffer(make([]byte, 0, 512))
//
// A strings.Builder saves the same allocation, but takes more steps to grow to a small or a large size.
func (c *checker) bufferedString(w writer) (fixed bool) {
	if !w.isOnlyString() {
		return false
	}
	def, _ := c.Effects.Def(w.Var)
	cost := check.Cost{
		Rule: ruleBuffer, Node: def.Node(), Runs: w.writes[0].Node().Pos(), Also: w.nodes(), Subject: w.Name(), Price: finding.Price{Nanos: 35, Allocs: 1},
		What: w.Name() + " allocates bytes that String then copies",
	}
	fix := c.src.Fix(w.decl, "Start "+w.Name()+" on the stack")
	if w.shared || !c.staysOnStack(w) {
		cost.Remedy = finding.Conditional("use a strings.Builder and call its Grow, if the length can be estimated")
		if w.shared && !c.onlyPrintedTo(w) {
			return false
		}
	} else {
		made := fmt.Sprintf("%s(%s([]%s, 0, %d))", fix.Qualified("bytes", "NewBuffer"), fix.Builtin("make"), fix.Builtin("byte"), stackRoom)
		address, advice := w.Name(), "create it with "+made+", which is on the stack"
		if !c.startIfFits(fix, c.bufferStart(w, made)) {
			fix.ReplaceStmt(w.decl, w.Name()+" := "+made)
		} else if !is.A[*types.Pointer](w.Type()) {
			address = "&" + address
		}
		if slices.Contains(w.methods, "WriteRune") {
			c.replaceWriteRune(fix, w, address)
			advice += ", and write each rune as a byte or a string"
		}
		cost.Remedy, cost.Fix = offer(fix, advice, finding.Obscure)
	}
	c.Record(cost)
	return cost.Fix != nil
}

const writeRune = `// %[1]s is b.WriteRune(r), which would move the bytes of b to the heap.
func %[1]s(b *BUFFER, r rune) {
	if 0 <= r && r < 0x80 {
		b.WriteByte(byte(r))
	} else {
		b.Write(APPEND(make([]byte, 0, 4), r))
	}
}`

// replaceWriteRune makes each WriteRune on w a call of a helper, which gets address.
func (c *checker) replaceWriteRune(fix *rewrite.Fix, w writer, address string) {
	fix.Builtin("rune")
	fix.Require("go1.18")
	helper := fix.Helper("writeRune", func() string {
		return strings.NewReplacer("BUFFER", fix.Qualified("bytes", "Buffer"), "APPEND", fix.Qualified("unicode/utf8", "AppendRune")).Replace(writeRune)
	})
	for _, at := range w.writes {
		call := at.Node().(*ast.CallExpr)
		if _, method := typed.Method(call); method != "WriteRune" {
			continue
		}
		stmt, ignoresResults := idiom.Statement(at)
		if !ignoresResults {
			fix.Refuse()
			return
		}
		fix.ReplaceRange(stmt.Node().Pos(), call.Lparen+1, helper+"("+address+", ")
	}
}

// firstBuffer is the capacity from which a bytes.Buffer doubles, unless a write is longer.
const firstBuffer = 64

// bufferStart describes giving w the value made, which is a pointer.
func (c *checker) bufferStart(w writer, made string) stackStart {
	s := stackStart{decl: w.decl, room: stackRoom, assign: w.Name() + " = *" + made, isStep: len(w.grows) == 0}
	if is.A[*types.Pointer](w.Type()) {
		s.assign = w.Name() + " = " + made
	}
	growsBeyond := slices.ContainsFunc(w.grows, func(size ast.Expr) bool { return !c.measuresWrites(size, w) })
	for _, call := range w.writes {
		t, ok := c.written(call, w)
		t.constant += t.slack
		s.additions = append(s.additions, addition{call, t.count, ok && !growsBeyond})
		s.isStep = s.isStep && ok && t.isConstant() && t.constant <= firstBuffer
	}
	return s
}

// measuresWrites reports whether size adds up the lengths of what is written to w, and a few bytes.
func (c *checker) measuresWrites(size ast.Expr, w writer) bool {
	if n, ok := typed.Integer(c.TypesInfo, size); ok {
		return n <= firstBuffer
	}
	if sum, ok := size.(*ast.BinaryExpr); ok {
		return sum.Op == token.ADD && c.measuresWrites(sum.X, w) && c.measuresWrites(sum.Y, w)
	}
	return c.Effects.Builtin(size) == "len" && slices.ContainsFunc(w.writes, func(write inspector.Cursor) bool {
		return c.Effects.Same(write.Node().(*ast.CallExpr).Args[0], size.(*ast.CallExpr).Args[0])
	})
}

// staysOnStack reports whether w is not on the heap, as it is if a closure that escapes has it.
func (c *checker) staysOnStack(w writer) bool {
	if value, _ := c.Effects.Initializer(w.Var); is.A[*types.Pointer](w.Type()) {
		return c.Model.Escapes(value) == model.No
	}
	return c.Model.VarEscapes(w.Var) == model.No
}

// onlyPrintedTo reports whether the address of w goes only to package fmt, to which any writer will do.
func (c *checker) onlyPrintedTo(w writer) bool {
	return !slices.ContainsFunc(w.writes, func(call inspector.Cursor) bool {
		receiver, _ := typed.Method(call.Node())
		return typed.CalleeIn(c.TypesInfo, call.Node(), "fmt") == "" && c.Effects.Var(receiver) != w.Var
	})
}
