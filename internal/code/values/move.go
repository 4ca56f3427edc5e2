package values

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// Change grades the risk that e has another value at to than at the start of the statement from,
// whose list holds to. It is Seen unless e is a pure computation, or a literal or a call of make or
// new that holds such ones.
func (v *Values) Change(e ast.Expr, from, to inspector.Cursor) effects.Risk {
	region, pure := v.reads(e)
	nodes, direct := between(from, to)
	if !pure || !direct || v.paths.HasGoto(e.Pos()) {
		return effects.Seen
	}
	risk := effects.Safe
	for _, n := range nodes {
		for _, writer := range v.effects.Writers(n, region) {
			risk = max(risk, writer.Risk)
		}
	}
	return risk
}

func (v *Values) reads(e ast.Expr) (region effects.Region, pure bool) {
	parts, creates := v.parts(e)
	if creates {
		for _, part := range parts {
			more, pure := v.reads(part)
			if !pure {
				return nil, false
			}
			region = append(region, more...)
		}
		return region, true
	}
	if v.effects.CanRepeat(e) && !is.A[*ast.FuncLit](ast.Unparen(e)) {
		return v.effects.Reads(e), true
	}
	inputs, pure := v.Inputs(e)
	region = v.memory(inputs)
	isCloned := typed.CalleeIn(v.info, ast.Unparen(e), "strings") == "Clone" // which says that its operand does not last
	if isCloned || slices.ContainsFunc(inputs, v.isBorrowedText) {
		region = append(region, effects.Pointees(types.Typ[types.Byte])...)
	}
	return region, pure
}

// isBorrowedText reports whether e is a string that a call has returned, which a framework may
// overwrite at its next call. A parameter or a range variable is taken to last for its scope.
func (v *Values) isBorrowedText(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok && v.isLocal(id) && v.effects.MayShareBuffer(id) {
			variable := v.effects.Var(id)
			def, _ := v.effects.Def(variable)
			isGiven := def.Valid() && (is.A[*ast.Field](def.Parent().Node()) || is.A[*ast.RangeStmt](def.Parent().Node()))
			if !isGiven || !v.effects.Fixed(variable) {
				return true
			}
		}
	}
	return false
}

// parts returns the operands of e, if it creates a value from them.
func (v *Values) parts(e ast.Expr) (parts []ast.Expr, creates bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.UnaryExpr:
		if e.Op == token.AND && is.A[*ast.CompositeLit](e.X) {
			return v.parts(e.X)
		}
	case *ast.CompositeLit:
		for _, element := range e.Elts {
			pair, ok := element.(*ast.KeyValueExpr)
			switch {
			case !ok:
				parts = append(parts, element)
			case is.A[*types.Map](v.effects.Core(e)):
				parts = append(parts, pair.Key, pair.Value)
			default:
				parts = append(parts, pair.Value)
			}
		}
		return parts, true
	case *ast.CallExpr:
		if builtin := v.effects.Builtin(e); builtin == "make" || builtin == "new" {
			return slices.DeleteFunc(slices.Clone(e.Args), func(arg ast.Expr) bool { return v.info.Types[arg].IsType() }), true
		}
	}
	return nil, false
}

// between returns the nodes that can run from the start of from until to has its value. It fails if
// to is in a func literal, which may run at any time, or is far away.
func between(from, to inspector.Cursor) (nodes []ast.Node, ok bool) {
	if effects.TooLong(from.Node().Pos(), to.Node().End()) {
		return nil, false
	}
	for c := to; c != from.Parent(); c = c.Parent() {
		switch c.ParentEdgeKind() {
		case edge.FuncLit_Body, edge.FuncDecl_Body:
			return nil, false
		case edge.ForStmt_Cond, edge.ForStmt_Post, edge.ForStmt_Body, edge.RangeStmt_Body, edge.SelectStmt_Body:
			nodes = append(nodes, c.Parent().Node())
		}
		// Go does not say in which order the operands of one statement are read.
		isOperand := is.A[ast.Expr](c.Node()) && !isHeader(c)
		for sibling := range c.Parent().Children() {
			n := sibling.Node()
			if sibling != c && n.Pos() >= from.Node().Pos() && (isOperand || n.Pos() < c.Node().Pos()) {
				nodes = append(nodes, n)
			}
		}
	}
	return nodes, true
}

// isHeader reports whether the expression at c belongs to a statement with a body.
func isHeader(c inspector.Cursor) bool {
	kind := c.ParentEdgeKind()
	return kind == edge.IfStmt_Cond || kind == edge.SwitchStmt_Tag || kind == edge.RangeStmt_X || kind == edge.CaseClause_List
}

// CanPanic reports whether evaluating e may panic. Unlike package effects, it knows the standard
// functions that never do, and the pointers that the function has followed before.
func (v *Values) CanPanic(e ast.Expr) bool {
	some := func(list ...ast.Expr) bool { return slices.ContainsFunc(list, v.CanPanic) }
	if v.effects.Inert(e) {
		return false
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.BinaryExpr:
		return e.Op != token.ADD || some(e.X, e.Y)
	case *ast.SelectorExpr:
		selection := v.info.Selections[e]
		if selection == nil || selection.Kind() != types.FieldVal || len(selection.Index()) > 1 {
			return true
		}
		return some(e.X) || selection.Indirect() && !v.wasFollowed(e.X)
	case *ast.CallExpr:
		return !v.neverPanics(e) || some(e.Args...)
	}
	parts, creates := v.parts(e)
	if m, ok := v.effects.Core(e).(*types.Map); ok && typed.Holds(m.Key(), types.IsInterface) {
		return true
	}
	return !creates || some(parts...)
}

// neverPanics reports whether call returns whatever its arguments are.
func (v *Values) neverPanics(call *ast.CallExpr) bool {
	if v.info.Types[call.Fun].IsType() {
		return is.Basic(v.info.TypeOf(call), types.IsString|types.IsNumeric) || is.A[*types.Slice](v.effects.Core(call))
	}
	fn := typed.Callee(v.info, call)
	switch builtin := v.effects.Builtin(call); {
	case builtin == "make":
		return is.A[*types.Map](v.effects.Core(call)) || !slices.ContainsFunc(call.Args[1:], func(size ast.Expr) bool {
			return v.info.Types[size].Value == nil && v.effects.Builtin(size) != "len"
		})
	case builtin != "":
		return builtin == "len"
	case !effects.Calculates(fn) || fn.Signature().Recv() != nil:
		return false
	case fn.Name() == "Repeat":
		const modest = 4096
		count, ok := typed.Integer(v.info, call.Args[1])
		return ok && 0 <= count && count <= modest
	case fn.Name() == "FormatInt", fn.Name() == "FormatUint":
		base, _ := typed.Integer(v.info, call.Args[1])
		return 2 <= base && base <= 36
	case is.From("strconv", fn):
		return fn.Name() == "Itoa" || fn.Name() == "Quote"
	case is.From("encoding/hex", fn):
		return fn.Name() == "EncodeToString"
	}
	return fn.Name() != "NewReplacer" && slices.Contains(forgiving, fn.Pkg().Path())
}

// forgiving holds the packages whose known functions accept any argument, but for those named above.
var forgiving = []string{"bytes", "errors", "fmt", "html", "net/url", "path", "path/filepath", "strings"}

// wasFollowed reports whether pointer is a variable that never changes, and a field was selected
// through it on every path that leads here.
func (v *Values) wasFollowed(pointer ast.Expr) bool {
	variable := v.effects.Var(pointer)
	if !v.isLocal(pointer) || !v.effects.Fixed(variable) {
		return false
	}
	const nearby = 32
	uses := v.effects.UsesBetween(variable, variable.Pos(), pointer.Pos())
	return slices.ContainsFunc(uses[:min(len(uses), nearby)], func(use effects.Use) bool {
		selector, _ := use.Ident.Parent().Node().(*ast.SelectorExpr)
		selection := v.info.Selections[selector]
		if selection == nil || selection.Kind() != types.FieldVal {
			return false
		}
		stmt := use.Ident
		for ; !is.A[ast.Stmt](stmt.Node()); stmt = stmt.Parent() {
			if e, ok := stmt.Node().(ast.Expr); ok && v.info.Types[e].Value != nil {
				return false // as in len(p.array), which evaluates nothing
			}
		}
		isDone := stmt.Node().End() <= pointer.Pos() || is.A[*ast.IfStmt](stmt.Node()) && !holds(stmt.Node().(*ast.IfStmt).Cond, pointer.Pos())
		return isDone && v.paths.Dominates(selector.Pos(), pointer.Pos())
	})
}
