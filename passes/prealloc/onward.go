package prealloc

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
)

// A slice that has grown mostly has room for one more element, and one that was reserved never does. So
// this file follows a slice through the package, to find an append to it.
//
// A holder is a key for what outlasts a function's variables: a field, a package-level variable, the
// elements of a type, a parameter or a result. The pointers, channels and interfaces that hide a type of
// slice are one holder. The table "holders" gives for each those that it is handed on to, and the
// functions that append to it.

const appendedIn = "appended in "

// growsAfter reports whether the package may add to the slice of l after pos.
func (c *checker) growsAfter(l *life, pos token.Pos) bool {
	end := l.root.Parent().End()
	if has(between(l.after, pos, end), fills) {
		return true
	}
	var reached []string
	seen := map[string]bool{}
	reach := func(holder string) {
		if !seen[holder] {
			seen[holder], reached = true, append(reached, holder)
		}
	}
	f, holders := follower{c, c.TypesInfo.TypeOf(l.expr), reach, map[*types.Var]bool{l.root: len(l.path) == 0}}, c.holders.For(pos)
	for _, m := range between(l.all, pos, end) {
		if e, ok := m.Node().(ast.Expr); ok && is.A[*types.Slice](c.Effects.Core(e)) {
			f.value(m.Cursor)
		}
	}
	if l.root.Kind() == types.ResultVar {
		f.result(l.start)
	}
	if field := c.holderAt(l.expr, c.TypesInfo.TypeOf(l.expr)); field != "" && !l.inherited {
		for _, next := range holders.Values(field) {
			if next != c.appender(pos) { // which is filling it
				reach(next)
			}
		}
	}
	for i := 0; i < len(reached); i++ {
		if strings.HasPrefix(reached[i], appendedIn) || i > maxUses {
			return true
		}
		for _, next := range holders.Values(reached[i]) {
			reach(next)
		}
	}
	return false
}

// noteHolders fills the table of holders.
func (c *checker) noteHolders(note survey.Noter) {
	from := func(holder string, pos token.Pos, t types.Type) follower {
		return follower{c, t, func(next string) { note(pos, holder, next) }, map[*types.Var]bool{}}
	}
	for at := range c.Inspector.Root().Preorder() {
		pos := at.Node().Pos()
		if keys, signature := c.declared(at); signature != nil {
			for _, key := range keys {
				for i := range signature.Params().Len() {
					if param := signature.Params().At(i); isSlice(param.Type()) {
						from(parameterOf(key, i, param.Type()), pos, param.Type()).variable(param)
					}
				}
				if receiver := signature.Recv(); receiver != nil && isSlice(receiver.Type()) {
					from(parameterOf(key, -1, receiver.Type()), pos, receiver.Type()).variable(receiver)
				}
			}
			continue
		}
		switch n := at.Node().(type) {
		case *ast.RangeStmt:
			for _, e := range []ast.Expr{n.Key, n.Value} {
				if v := c.localNamed(e); v != nil && isSlice(v.Type()) {
					from(elementOf(v.Type()), pos, v.Type()).variable(v)
					from(hidden(v.Type()), pos, v.Type()).variable(v) // from a channel or an iterator
				}
			}
		case *ast.CaseClause:
			if v, ok := c.TypesInfo.Implicits[n].(*types.Var); ok && isSlice(v.Type()) {
				from(hidden(v.Type()), pos, v.Type()).variable(v)
			}
		case ast.Expr:
			switch t := c.TypesInfo.Types[n]; {
			case !t.IsValue():
			case isSlice(t.Type):
				if holder := c.holderAt(n, t.Type); holder != "" {
					from(holder, pos, t.Type).value(at)
				}
			case is.A[*types.Tuple](t.Type):
				for i, result := range slices.Collect(t.Type.(*types.Tuple).Variables()) {
					if isSlice(result.Type()) {
						from(c.holderAt(n, result.Type()), pos, result.Type()).nth(at, i)
					}
				}
			}
		}
	}
}

func (c *checker) localNamed(e ast.Expr) *types.Var {
	id, _ := e.(*ast.Ident)
	if v, ok := c.TypesInfo.ObjectOf(id).(*types.Var); ok && is.Local(v) {
		return v
	}
	return nil
}

func isSlice(t types.Type) bool { return is.A[*types.Slice](t.Underlying()) }

// A func value has no key, and goes by the type of the slice.
const funcValue = ""

func parameterOf(function string, i int, t types.Type) string {
	return "parameter " + strconv.Itoa(i) + " of " + cmp.Or(function, t.Underlying().String())
}

func resultOf(function string, t types.Type) string {
	return "result of " + cmp.Or(function, t.Underlying().String())
}

func elementOf(t types.Type) string { return "element " + t.Underlying().String() }

func hidden(t types.Type) string { return "hidden " + t.Underlying().String() }

// keyOf tells apart even the imported fields of one name, if their packages differ.
func (c *checker) keyOf(v *types.Var) string {
	if v.Pkg() == nil || v.Pkg() == c.Pkg {
		return c.Survey.Key(v.Origin())
	}
	return c.Survey.Key(v.Origin()) + " of " + v.Pkg().Path()
}

// behindInterface is the key of all methods that a call of fn through an interface may reach.
func behindInterface(fn *types.Func) string { return "method " + fn.Name() }

func (c *checker) calleeKey(call ast.Node) string {
	fn := typed.Callee(c.TypesInfo, call)
	switch {
	case fn == nil:
		return funcValue
	case fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type()):
		return behindInterface(fn)
	}
	return c.Survey.Key(fn)
}

// declared returns the keys under which the function or literal at is called, and its signature. That is
// nil for any other node.
func (c *checker) declared(at inspector.Cursor) ([]string, *types.Signature) {
	switch n := at.Node().(type) {
	case *ast.FuncDecl:
		fn, ok := c.TypesInfo.Defs[n.Name].(*types.Func)
		if !ok {
			return nil, new(types.Signature)
		}
		if n.Recv != nil {
			return []string{c.Survey.Key(fn), behindInterface(fn), funcValue}, fn.Signature()
		}
		return []string{c.Survey.Key(fn), funcValue}, fn.Signature()
	case *ast.FuncLit:
		signature, _ := c.TypesInfo.TypeOf(n).(*types.Signature)
		return []string{funcValue}, signature
	}
	return nil, nil
}

// holderAt returns the holder that e, which gives a slice of type t, is or comes from. It returns "" for
// a local variable, and for what is new or follows from an operand.
func (c *checker) holderAt(e ast.Expr, t types.Type) string {
	switch e := e.(type) {
	case *ast.IndexExpr:
		return elementOf(t)
	case *ast.StarExpr, *ast.TypeAssertExpr, *ast.UnaryExpr:
		return hidden(t)
	case *ast.CallExpr:
		if c.TypesInfo.Types[e.Fun].IsValue() {
			return resultOf(c.calleeKey(e), t)
		}
	}
	if v, ok := typed.Object(c.TypesInfo, e).(*types.Var); ok && !is.Local(v) {
		return c.keyOf(v)
	}
	return ""
}

func (c *checker) appender(pos token.Pos) string {
	if decl, ok := c.Paths.Decl(pos).(*ast.FuncDecl); ok {
		return appendedIn + c.Survey.Key(c.TypesInfo.Defs[decl.Name])
	}
	return appendedIn
}

// A follower reports the holders that a slice reaches within one function.
type follower struct {
	*checker
	slice    types.Type
	reach    func(holder string)
	followed map[*types.Var]bool
}

func (f follower) value(at inspector.Cursor) {
	t := f.slice
	if is.A[*types.Tuple](f.TypesInfo.TypeOf(at.Node().(ast.Expr))) {
		f.nth(at, 0)
		return
	}
	switch kind, i := at.ParentEdge(); kind {
	case edge.ParenExpr_X, edge.SliceExpr_X:
		f.value(at.Parent())
	case edge.AssignStmt_Rhs, edge.ValueSpec_Values, edge.ReturnStmt_Results:
		f.nth(at, i)
	case edge.KeyValueExpr_Value:
		key, _ := at.Parent().Node().(*ast.KeyValueExpr).Key.(*ast.Ident)
		if field, ok := f.TypesInfo.Uses[key].(*types.Var); ok && field.IsField() {
			f.store(f.keyOf(field), field.Type())
		} else {
			f.element()
		}
	case edge.CompositeLit_Elts:
		literal, _ := typed.Pointee(f.TypesInfo.TypeOf(at.Parent().Node().(ast.Expr)))
		if fields, ok := typed.Core(literal).(*types.Struct); ok {
			f.store(f.keyOf(fields.Field(i)), fields.Field(i).Type())
		} else {
			f.element()
		}
	case edge.SendStmt_Value, edge.UnaryExpr_X:
		f.reach(hidden(t))
	case edge.SelectorExpr_X:
		if _, access := f.Effects.AccessAt(at); access.Has(effects.Addressed) {
			f.reach(hidden(t))
		}
		f.reach(parameterOf(f.Survey.Key(f.TypesInfo.Uses[at.Parent().Node().(*ast.SelectorExpr).Sel]), -1, t))
	case edge.CallExpr_Args:
		f.argument(at.Parent(), i, t)
	case edge.IndexExpr_X, edge.RangeStmt_X, edge.BinaryExpr_X, edge.BinaryExpr_Y, edge.AssignStmt_Lhs, edge.ExprStmt_X:
		// It goes no further.
	default:
		f.reach(appendedIn)
	}
}

// nth follows the value at, or one of its results, to the place with index i in its statement.
func (f follower) nth(at inspector.Cursor, i int) {
	var target ast.Expr
	switch at.ParentEdgeKind() {
	case edge.ReturnStmt_Results:
		f.result(at)
		return
	case edge.AssignStmt_Rhs:
		target = at.Parent().Node().(*ast.AssignStmt).Lhs[i]
	case edge.ValueSpec_Values:
		target = at.Parent().Node().(*ast.ValueSpec).Names[i]
	case edge.CallExpr_Args: // as in f(g())
		f.reach(appendedIn)
		return
	default:
		return
	}
	if v := f.localNamed(target); v != nil {
		f.variable(v)
	} else if t := f.TypesInfo.TypeOf(target); t != nil {
		f.store(f.holderAt(ast.Unparen(target), f.slice), t)
	}
}

// store follows the slice into a holder of type t.
func (f follower) store(holder string, t types.Type) {
	if types.IsInterface(t) {
		holder = hidden(f.slice)
	}
	f.reach(holder)
}

// element follows the slice into a container, whose elements may be interfaces.
func (f follower) element() {
	f.reach(elementOf(f.slice))
	f.reach(hidden(f.slice))
}

func (f follower) variable(v *types.Var) {
	if is.Interface(v.Type()) {
		f.reach(hidden(f.slice))
	}
	if f.followed[v] || !isSlice(v.Type()) {
		return
	}
	f.followed[v] = true
	uses := f.Effects.Uses(v)
	for _, use := range uses[:min(len(uses), maxUses)] {
		f.value(use.Ident)
	}
	if def, ok := f.Effects.Def(v); ok && v.Kind() == types.ResultVar {
		f.result(def)
	}
}

// result follows the slices that the function around at returns.
func (f follower) result(at inspector.Cursor) {
	fn, _ := effects.Func(at)
	keys, signature := f.declared(fn)
	for _, key := range keys {
		for result := range signature.Results().Variables() {
			if t := result.Type(); isSlice(t) || is.Interface(t) && t != types.Universe.Lookup("error").Type() {
				f.store(resultOf(key, t), t)
			}
		}
	}
}

// argument follows a slice of type t that is argument i of the call at.
func (f follower) argument(at inspector.Cursor, i int, t types.Type) {
	call := at.Node().(*ast.CallExpr)
	fn, result := typed.Callee(f.TypesInfo, call), f.TypesInfo.TypeOf(call)
	if several, ok := result.(*types.Tuple); ok && several.Len() > 0 {
		result = several.At(0).Type()
	}
	returnsLike := result != nil && types.Identical(result.Underlying(), t.Underlying())
	switch {
	case f.Effects.Extends(call) && i == 0:
		f.reach(f.appender(call.Pos()))
	case f.Effects.Builtin(call) == "append" && !call.Ellipsis.IsValid():
		f.element()
	case f.Effects.Builtin(call) != "":
	case f.TypesInfo.Types[call.Fun].IsType():
		if returnsLike {
			f.value(at)
		} else if is.Interface(result) {
			f.reach(hidden(t))
		}
	case fn == nil || fn.Pkg() == f.Pkg:
		f.store(parameterOf(f.calleeKey(call), i, t), cmp.Or(typed.Parameter(f.TypesInfo, call, i), t))
	case fn.FullName() == "bytes.NewBuffer", fn.FullName() == "slices.Insert", returnsLike && !effects.Calculates(fn):
		f.reach(f.appender(call.Pos()))
	case returnsLike && fn.Name() != "Clone":
		f.value(at)
	case fn.Pkg() != nil && !is.Standard(fn.Pkg().Path()) && !f.Effects.Borrowed(at.ChildAt(edge.CallExpr_Args, i)):
		f.reach(appendedIn) // what another package does with it cannot be seen
	}
}
