package format

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"strings"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// withoutCopy drafts a rewrite for a call of Sprint, with any verbs, whose string is only copied to a
// writer or a slice. It returns nil if the string goes elsewhere.
//
//	w.Write([]byte(fmt.Sprintf(f, x)))      fmt.Fprintf(w, f, x)
//	append(b, fmt.Sprintf(f, x)...)         fmt.Appendf(b, f, x)
func (k *checker) withoutCopy(call fmtCall) *draft {
	args := call.Node().(*ast.CallExpr).Args
	if len(args) == 0 || is.A[*types.Tuple](k.TypesInfo.TypeOf(args[0])) {
		return nil
	}
	if outer, w, ok := k.writtenTo(call.Cursor); ok {
		return k.printsTo(call, outer, w)
	}
	dst, appends := k.appendedTo(call.Cursor)
	var d *draft
	switch {
	case appends:
		d = k.redirect(appendRule, call, call.Parent(), "Append", k.src.Text(dst))
		d.keepDestination(call, dst, k.Effects.Reads(dst))
		if idiom.MayStartOnStack(k.Pass, dst) {
			d.unless("%s mostly fits the 32 bytes that append puts on the stack", types.ExprString(dst))
		}
	case k.convertsToBytes(call.Parent()) && k.Model.SharesBytes(call.Parent().Node().(ast.Expr)) == model.No:
		d = k.redirect(appendRule, call, call.Parent(), "Append", "nil")
		d.fix.Builtin("nil")
		if !k.Model.AlwaysEscapes(call.Parent().Node().(ast.Expr)) {
			d.unless("it mostly fits the 32 bytes that the conversion has on the stack")
		}
		if !k.printsText(call) {
			d.unless("empty text must not give nil")
		}
	default:
		return nil
	}
	d.fix.Require("go1.19")
	return d
}

func (k *checker) printsTo(call fmtCall, outer inspector.Cursor, w writer) *draft {
	t := k.TypesInfo.TypeOf(w.Expr)
	write, _, _ := types.LookupFieldOrMethod(t, true, nil, "Write")
	if !is.A[*types.Func](write) || !types.Identical(write.Type(), writeSignature) || is.Postponed(outer) {
		return nil
	}
	target, reads := k.src.Text(w.Expr), k.Effects.Reads(w.Expr)
	if !is.Interface(t) && !is.A[*types.Pointer](t.Underlying()) {
		if !is.Struct(t) || !k.TypesInfo.Types[w.Expr].Addressable() {
			return nil // it would be boxed
		}
		target, reads = "&"+k.src.Operand(w.Expr, token.UnaryPrec), k.Effects.Path(w.Expr)
	}
	d := k.redirect(writeRule, call, outer, "Fprint", target)
	d.keepDestination(call, w.Expr, reads)
	_, method := typed.Method(outer.Node())
	if method == "WriteString" && !isStandardSink(t) {
		d.unless("Write and WriteString of %s do different things", w)
	}
	k.Survey.Depend(w.Expr.Pos(), write.(*types.Func))
	// The bytes of fmt are pooled. What an interface holds may break the rule of io.Writer, and keep them.
	if fn := write.(*types.Func); is.Interface(t) || k.Model.Retains(fn, 1) != model.No && !isStandardSink(t) {
		d.unless("Write keeps its argument")
	}
	if !k.isOnHeap(w.Expr) {
		if k.Paths.At(call.Node().Pos()).Loop == nil {
			return nil
		}
		d.unless("the loop seldom runs, since %s then moves to the heap", w)
	}
	return d
}

// isStandardSink reports whether a writer of type t copies what it is given, and shows it to no other.
func isStandardSink(t types.Type) bool {
	return is.BuilderOrBuffer(t) || is.Named(t, "os", "File")
}

var writeSignature = types.NewSignatureType(nil, nil, nil,
	types.NewTuple(types.NewParam(token.NoPos, nil, "", types.NewSlice(types.Typ[types.Byte]))),
	types.NewTuple(types.NewParam(token.NoPos, nil, "", types.Typ[types.Int]), types.NewParam(token.NoPos, nil, "", typed.Error)),
	false)

// isOnHeap reports whether the writer e escapes already, as it will when fmt gets it. One in an
// interface need not: the compiler may know its type.
func (k *checker) isOnHeap(e ast.Expr) bool {
	t := k.TypesInfo.TypeOf(e)
	if is.Struct(t) {
		return idiom.LivesOnHeap(k.Pass, e)
	}
	value, _ := k.Effects.Initializer(k.Effects.Var(e))
	isPooled := is.A[*ast.TypeAssertExpr](value) && k.Effects.Fixed(k.Effects.Var(e))
	return isPooled || is.Named(t, "os", "File") || idiom.OnHeap(k.Pass, e)
}

// redirect drafts the function of the given family in place of call and of outer around it.
// The operands stay where they are.
func (k *checker) redirect(rule finding.Rule, call fmtCall, outer inspector.Cursor, family, target string) *draft {
	name := family + strings.TrimPrefix(call.name, "Sprint")
	d, syntax := k.draft(rule, outer, "Use fmt."+name, "fmt."+name), call.Node().(*ast.CallExpr)
	opening := d.fix.Qualified("fmt", name) + "(" + target + ","
	d.code = []string{opening + " ...)"}
	if k.src.Between(syntax.Lparen+1, syntax.Args[0].Pos()) == "" {
		opening += " "
	}
	d.fix.ReplaceRange(outer.Node().Pos(), syntax.Lparen+1, opening)
	d.fix.ReplaceRange(syntax.End(), outer.Node().End(), "")
	return d
}

// keepDestination notes if formatting can change what dst reads, which it now does beforehand.
func (d *draft) keepDestination(call fmtCall, dst ast.Expr, reads effects.Region) {
	if len(d.Effects.Writers(call.Node(), reads)) > 0 {
		d.unless("formatting changes %s", types.ExprString(dst))
	}
}

// printsText reports whether the result of call is visibly not empty.
func (k *checker) printsText(call fmtCall) bool {
	format, _ := typed.String(k.TypesInfo, call.format)
	return strings.HasSuffix(call.name, "ln") || anyVerb.ReplaceAllString(format, "") != ""
}

var anyVerb = regexp.MustCompile(`%[^a-zA-Z]*[a-zA-Z]?`)

// checkHelper reports append(dst, f(x)...) and w.WriteString(f(x)), where f is a function of the
// package that builds a new string for each call.
func (k *checker) checkHelper(c inspector.Cursor) {
	fn := typeutil.StaticCallee(k.TypesInfo, c.Node().(*ast.CallExpr))
	if fn == nil || fn.Pkg() != k.Pkg || !is.String(k.TypesInfo.TypeOf(c.Node().(ast.Expr))) {
		return
	}
	cost := check.Cost{Rule: appendRule, Node: c.Node(), What: fn.Name() + " builds a string only to be copied", Price: finding.Price{Nanos: 25, Allocs: 1}}
	advice := "give " + fn.Name() + " a form that appends to a slice, unless another slice uses the spare capacity"
	if _, w, ok := k.writtenTo(c); ok && w.kind != otherWriter {
		cost.Rule, advice = writeRule, "give "+fn.Name()+" a form that writes to "+w.String()+", unless it reads its own text"
	} else if _, ok := k.appendedTo(c); !ok {
		return
	}
	// An inlined function may build its string on the stack.
	if k.buildsString(fn) && !k.Model.Inlinable(fn) {
		cost.Remedy = finding.Conditional(advice)
		k.Record(cost)
	}
}

// buildsString reports whether the last statement of fn returns a string that it builds.
func (k *checker) buildsString(fn *types.Func) bool {
	decl := k.Survey.Body(fn)
	if decl == nil || len(decl.Body.List) == 0 {
		return false
	}
	exit, ok := decl.Body.List[len(decl.Body.List)-1].(*ast.ReturnStmt)
	if !ok || len(exit.Results) != 1 {
		return false
	}
	return k.isBuilt(exit.Results[0])
}

// isBuilt reports whether result is a string that is joined, formatted or copied on the spot.
func (k *checker) isBuilt(result ast.Expr) bool {
	if k.isConstant(result) {
		return false
	}
	if from, converts := typed.Converted(k.TypesInfo, result); converts {
		return is.Bytes(k.TypesInfo.TypeOf(from))
	}
	if receiver, name := typed.Method(result); name == "String" {
		return k.writer(receiver).kind != otherWriter
	}
	_, isNumber := k.numberText(result)
	return isNumber || isSum(result) || strings.HasPrefix(typed.CalleeIn(k.TypesInfo, result, "fmt"), "Sprint")
}
