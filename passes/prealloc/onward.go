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
// elements of a type, a parameter or a result. The table "holders" gives for each those that it is
// handed on to, and the functions that append to it.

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
	f, holders := follower{c, reach, map[*types.Var]bool{l.root: len(l.path) == 0}}, c.holders.For(pos)
	for _, m := range between(l.all, pos, end) {
		if e, ok := m.Node().(ast.Expr); ok && is.A[*types.Slice](c.Effects.Core(e)) {
			f.value(m.Cursor)
		}
	}
	if l.root.Kind() == types.ResultVar {
		f.result(l.start)
	}
	if field := c.holderAt(l.expr); field != "" && !l.inherited {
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
	from := func(holder string, pos token.Pos) follower {
		return follower{c, func(next string) { note(pos, holder, next) }, map[*types.Var]bool{}}
	}
	kinds := []ast.Node{(*ast.Ident)(nil), (*ast.SelectorExpr)(nil), (*ast.IndexExpr)(nil), (*ast.CallExpr)(nil), (*ast.FuncDecl)(nil), (*ast.FuncLit)(nil)}
	for at := range c.Inspector.Root().Preorder(kinds...) {
		pos := at.Node().Pos()
		if name, signature := c.declared(at); signature != nil {
			for i := range signature.Params().Len() {
				if param := signature.Params().At(i); isSlice(param.Type()) {
					from(parameterOf(name, i, param.Type()), pos).variable(param)
				}
			}
			continue
		}
		e := at.Node().(ast.Expr)
		switch t := c.TypesInfo.Types[e]; {
		case !t.IsValue():
		case isSlice(t.Type):
			if holder := c.holderAt(e); holder != "" {
				from(holder, pos).value(at)
			}
		case is.A[*types.Tuple](t.Type) && is.A[*ast.CallExpr](e):
			for i, result := range slices.Collect(t.Type.(*types.Tuple).Variables()) {
				if isSlice(result.Type()) {
					from(resultOf(c.calleeName(e), result.Type()), pos).nth(at, i)
				}
			}
		}
	}
}

func isSlice(t types.Type) bool { return is.A[*types.Slice](t.Underlying()) }

// A function goes by its bare name, so that a method is found behind an interface. A func value has
// none, and goes by the type of the slice.
func parameterOf(function string, i int, t types.Type) string {
	return "parameter " + strconv.Itoa(i) + " of " + cmp.Or(function, t.Underlying().String())
}

func resultOf(function string, t types.Type) string {
	return "result of " + cmp.Or(function, t.Underlying().String())
}

func elementOf(t types.Type) string { return "element " + t.Underlying().String() }

func (c *checker) calleeName(call ast.Node) string {
	if fn := typed.Callee(c.TypesInfo, call); fn != nil {
		return fn.Name()
	}
	return ""
}

// declared returns the name and the signature of the function or literal at, or nil for any other node.
func (c *checker) declared(at inspector.Cursor) (string, *types.Signature) {
	switch n := at.Node().(type) {
	case *ast.FuncDecl:
		if fn, ok := c.TypesInfo.Defs[n.Name].(*types.Func); ok {
			return fn.Name(), fn.Signature()
		}
		return "", new(types.Signature)
	case *ast.FuncLit:
		signature, _ := c.TypesInfo.TypeOf(n).(*types.Signature)
		return "", signature
	}
	return "", nil
}

// holderAt returns the holder that the slice e is or comes from, or "" if it is a local variable or new.
func (c *checker) holderAt(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.IndexExpr:
		return elementOf(c.TypesInfo.TypeOf(e))
	case *ast.CallExpr:
		if c.TypesInfo.Types[e.Fun].IsValue() {
			return resultOf(c.calleeName(e), c.TypesInfo.TypeOf(e))
		}
	}
	if v, ok := typed.Object(c.TypesInfo, e).(*types.Var); ok && !is.Local(v) {
		return c.Survey.Key(v.Origin())
	}
	return ""
}

func (c *checker) appender(pos token.Pos) string {
	if decl, ok := c.Paths.Decl(pos).(*ast.FuncDecl); ok {
		return appendedIn + decl.Name.Name
	}
	return appendedIn
}

// A follower reports the holders that a slice reaches within one function.
type follower struct {
	*checker
	reach    func(holder string)
	followed map[*types.Var]bool
}

func (f follower) value(at inspector.Cursor) {
	t := f.TypesInfo.TypeOf(at.Node().(ast.Expr))
	switch kind, i := at.ParentEdge(); kind {
	case edge.ParenExpr_X:
		f.value(at.Parent())
	case edge.SliceExpr_X:
		if at.Parent().Node().(*ast.SliceExpr).High == nil { // a shorter one has room
			f.value(at.Parent())
		}
	case edge.AssignStmt_Rhs, edge.ValueSpec_Values, edge.ReturnStmt_Results:
		f.nth(at, i)
	case edge.KeyValueExpr_Value:
		key, _ := at.Parent().Node().(*ast.KeyValueExpr).Key.(*ast.Ident)
		if field, ok := f.TypesInfo.Uses[key].(*types.Var); ok && field.IsField() {
			f.reach(f.Survey.Key(field.Origin()))
		} else {
			f.reach(elementOf(t))
		}
	case edge.CompositeLit_Elts:
		literal, _ := typed.Pointee(f.TypesInfo.TypeOf(at.Parent().Node().(ast.Expr)))
		if fields, ok := typed.Core(literal).(*types.Struct); ok {
			f.reach(f.Survey.Key(fields.Field(i).Origin()))
		} else {
			f.reach(elementOf(t))
		}
	case edge.CallExpr_Args:
		f.argument(at.Parent(), i, t)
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
	default:
		return
	}
	id, _ := target.(*ast.Ident)
	if v, ok := f.TypesInfo.ObjectOf(id).(*types.Var); ok && is.Local(v) {
		f.variable(v)
	} else if holder := f.holderAt(target); holder != "" {
		f.reach(holder)
	}
}

func (f follower) variable(v *types.Var) {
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
	if name, signature := f.declared(fn); signature != nil {
		for result := range signature.Results().Variables() {
			if isSlice(result.Type()) {
				f.reach(resultOf(name, result.Type()))
			}
		}
	}
}

// argument follows a slice of type t that is argument i of the call at.
func (f follower) argument(at inspector.Cursor, i int, t types.Type) {
	call := at.Node().(*ast.CallExpr)
	fn, result := typed.Callee(f.TypesInfo, call), f.TypesInfo.TypeOf(call)
	returnsLike := result != nil && types.Identical(result.Underlying(), t.Underlying())
	switch {
	case f.Effects.Extends(call) && i == 0:
		f.reach(f.appender(call.Pos()))
	case f.Effects.Builtin(call) == "append" && !call.Ellipsis.IsValid():
		f.reach(elementOf(t))
	case f.Effects.Builtin(call) != "":
	case f.TypesInfo.Types[call.Fun].IsType():
		if returnsLike {
			f.value(at)
		}
	case fn == nil || fn.Pkg() == f.Pkg:
		f.reach(parameterOf(f.calleeName(call), i, t))
	case fn.FullName() == "bytes.NewBuffer", fn.FullName() == "slices.Insert", returnsLike && !effects.Calculates(fn):
		f.reach(f.appender(call.Pos()))
	case returnsLike && fn.Name() != "Clone":
		f.value(at)
	}
}
