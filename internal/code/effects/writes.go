package effects

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// A Risk grades the evidence that code writes to some memory.
type Risk uint8

const (
	Safe   Risk = iota // it cannot
	Unseen             // it runs code that cannot be seen, or may synchronize with other goroutines
	Seen               // it writes to memory that may be the same, or passes it to unknown code
)

// A Writer is an assignment, call or channel operation that can write to a region.
type Writer struct {
	ast.Node
	Risk  Risk
	until token.Pos // where a jump ends the code that can follow it; may be NoPos
}

// MayChange reports whether running n can change the value of the pure expression e.
func (x *Index) MayChange(n ast.Node, e ast.Expr) bool { return len(x.Writers(n, x.Reads(e))) > 0 }

// Writers returns the operations in n that can write to region. The body of a func literal counts
// where the literal is called.
func (x *Index) Writers(n ast.Node, region Region) []Writer {
	if len(region) == 0 {
		return nil
	}
	exposed := x.exposes(region, n)
	inRegion := func(written location) bool {
		return slices.ContainsFunc(region, func(p location) bool { return x.overlap(written, p, n) })
	}
	var writers []Writer
	x.mu.Lock()
	defer x.mu.Unlock()
	x.asker = n.Pos()
	x.operations(n, func(op ast.Node, stack []ast.Node, s summary) {
		if slices.ContainsFunc(s.locations, inRegion) {
			writers = append(writers, Writer{op, Seen, deadEnd(stack)})
		} else if exposed && s.others != Safe {
			writers = append(writers, Writer{op, s.others, deadEnd(stack)})
		}
	})
	return writers
}

func (x *Index) exposes(region Region, n ast.Node) bool {
	return slices.ContainsFunc(region, func(p location) bool { return x.exposed(p, n) })
}

// A summary is the memory that an operation or a function can write.
type summary struct {
	locations []location
	others    Risk // to any memory that is exposed
	recursive bool
}

// recursion is the summary of all that leads to mutual recursion, whichever function is asked about first.
var recursion = summary{others: Unseen, recursive: true}

func (s *summary) add(other summary) {
	s.locations, s.others = append(s.locations, other.locations...), max(s.others, other.others)
	s.recursive = s.recursive || other.recursive
}

// operations reports what each operation in n writes, with the nodes around it.
func (x *Index) operations(n ast.Node, report func(op ast.Node, stack []ast.Node, s summary)) {
	ast.PreorderStack(n, nil, func(n ast.Node, stack []ast.Node) bool {
		var s summary
		switch n := n.(type) {
		case *ast.FuncLit:
			return false
		case *ast.AssignStmt:
			s = x.assigns(n.Lhs...)
		case *ast.IncDecStmt:
			s = x.assigns(n.X)
		case *ast.RangeStmt:
			s = x.assigns(n.Key, n.Value)
			if t := x.Core(n.X); t == nil || is.A[*types.Chan](t) || is.A[*types.Signature](t) {
				s.others = Unseen
			}
		case *ast.SendStmt:
			s.others = Unseen
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				s.others = Unseen
			}
		case *ast.CallExpr:
			s = x.callWrites(n)
		}
		if s.others != Safe || len(s.locations) > 0 {
			report(n, stack, s)
		}
		return true
	})
}

func (x *Index) assigns(targets ...ast.Expr) summary {
	var s summary
	for _, e := range targets {
		if e != nil {
			s.locations = append(s.locations, x.Storage(e)...)
		}
	}
	return s
}

func (x *Index) callWrites(call *ast.CallExpr) summary {
	if tv := x.info.Types[call.Fun]; tv.IsType() || tv.IsBuiltin() {
		switch x.Builtin(call) {
		case "append", "copy", "clear", "delete":
			return x.argumentWrites(call)
		case "close":
			return summary{others: Unseen}
		case "len":
			if is.A[*types.Chan](x.Core(call.Args[0])) {
				return summary{others: Unseen}
			}
		}
		return summary{}
	}
	fn := typed.Callee(x.info, call)
	switch {
	case fn == nil:
		if literal := x.literalIn(x.Var(call.Fun)); literal != nil {
			return x.summarizeBody(x.Var(call.Fun), literal, literal.Body)
		}
		return x.unknownWrites(call)
	case fn.Pkg() == x.pkg:
		return x.summarize(fn.Origin())
	}
	return x.libraryWrites(fn, call)
}

// unknownWrites returns the summary of a call of code that cannot be seen.
func (x *Index) unknownWrites(call *ast.CallExpr) summary {
	s := summary{others: Unseen}
	for _, arg := range call.Args {
		methods, _ := x.methodWrites(x.info.TypeOf(arg), arg.Pos())
		s.add(methods)
		s.locations = append(s.locations, x.referent(arg)...)
	}
	if fn := typed.Callee(x.info, call); fn != nil && hasPointerReceiver(fn) {
		receiver, _ := typed.Pointee(fn.Signature().Recv().Type())
		s.locations = append(s.locations, Pointees(receiver)...)
	}
	return s
}

// argumentWrites returns the summary of a call that writes to what its first argument refers to.
func (x *Index) argumentWrites(call *ast.CallExpr) summary {
	if is.A[*types.Tuple](x.info.TypeOf(call.Args[0])) {
		return summary{others: Unseen} // as in copy(pair())
	}
	return summary{locations: x.referent(call.Args[0])}
}

// referent returns what e refers to, if it is a pointer, slice or map.
func (x *Index) referent(e ast.Expr) Region {
	if is.A[*types.Array](x.Core(e)) {
		return nil
	}
	return x.Elements(e)
}

func (x *Index) callee(call *ast.CallExpr) *types.Func { return typeutil.StaticCallee(x.info, call) }

// maxLocations bounds a summary, and with it the work at each call.
const maxLocations = 32

// literalIn returns the func literal that the local variable v holds all its life, or nil.
func (x *Index) literalIn(v *types.Var) *ast.FuncLit {
	if v == nil || is.Global(v) || !x.Fixed(v) {
		return nil
	}
	value, _ := x.Initializer(v)
	literal, _ := value.(*ast.FuncLit)
	return literal
}

// summarize returns the memory outside its own frame that a function of the package can write.
func (x *Index) summarize(fn *types.Func) summary {
	if x.sketch != nil {
		fmt.Fprintln(x.sketch, x.survey.Key(fn))
		return summary{}
	}
	x.survey.Follow(x.asker, fn)
	decl, ok := x.decl(fn)
	if !ok {
		return summary{others: Unseen} // assembly, or the method of an interface
	}
	defer func(asker token.Pos) { x.asker = asker }(x.asker)
	x.asker = token.NoPos
	return x.summarizeBody(fn, decl.Node(), Body(decl).Node())
}

// A callee is a function or the variable of a func literal. The literal is summarized again for the
// function around it, since only then does the survey learn that this follows its calls.
type callee struct {
	types.Object
	forAsker bool
}

// summarizeBody is summarize for the declaration or literal that fn names.
func (x *Index) summarizeBody(fn types.Object, frame, body ast.Node) summary {
	if x.sketch != nil {
		fmt.Fprintln(x.sketch, "begin", fn.Name())
		defer fmt.Fprintln(x.sketch, "end")
	}
	key := callee{fn, x.asker.IsValid()}
	if s, ok := x.callees[key]; ok {
		return s
	}
	x.callees[key] = recursion
	var result summary
	x.operations(body, func(op ast.Node, _ []ast.Node, s summary) {
		if call, ok := op.(*ast.CallExpr); ok && origin(typeutil.Callee(x.info, call)) == fn {
			return // it writes what the rest does
		}
		result.others, result.recursive = max(result.others, s.others), result.recursive || s.recursive
		x.sketchRisk(s.others)
		for _, p := range s.locations {
			inFrame := p.root != nil && frame.Pos() <= p.root.Pos() && p.root.Pos() < frame.End()
			if inFrame || p.owner != nil && x.owns(p.owner, op) {
				continue
			}
			x.sketchLocation(p)
			if p.owner = nil; len(result.locations) == maxLocations {
				result.others = Unseen
			} else if !slices.Contains(result.locations, p) {
				result.locations = append(result.locations, p)
			}
		}
	})
	if result.recursive {
		result = recursion
	}
	x.callees[key] = result
	return result
}

// Decl returns the declaration of fn, if it is in the package and has the same body in every build.
func (x *Index) Decl(fn *types.Func) (inspector.Cursor, bool) { return x.DeclFor(token.NoPos, fn) }

// DeclFor is Decl on behalf of one declaration, as in survey.Survey.ReadFor.
func (x *Index) DeclFor(asker token.Pos, fn *types.Func) (inspector.Cursor, bool) {
	x.survey.ReadFor(asker, fn)
	return x.decl(fn)
}

func (x *Index) decl(fn *types.Func) (inspector.Cursor, bool) {
	def, ok := x.Def(fn.Origin())
	if !ok {
		return def, false
	}
	decl, ok := def.Parent().Node().(*ast.FuncDecl)
	return def.Parent(), ok && decl.Body != nil && !x.builds.redeclared(fn.Origin())
}
