package tune

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
)

// result advises on a call whose callee allocates its first result, by what the caller does with that.
func (t *tuner) result(s site) advice {
	callee := typed.Callee(t.TypesInfo, s.Node)
	if callee == nil || callee.Signature().Results() == nil || !t.Model.Editable(callee) {
		return advice{}
	}
	result, name := callee.Signature().Results().At(0).Type(), t.Model.CalleeName(s.Node)
	_, isPointer := typed.Pointee(result)
	makers := t.makers(callee.Origin(), 0)
	isInlinedConstructor := isPointer && s.Site != nil && s.Kind == flow.Literal && len(s.Chain) == 1
	if len(makers) == 0 && (!isInlinedConstructor || callee.Pkg() == t.Pkg) {
		return advice{}
	}
	if len(makers) == 1 && isFamily(result) && t.TypesInfo.Types[asExpr(makers[0])].IsType() {
		result, isPointer = types.NewPointer(t.TypesInfo.TypeOf(asExpr(makers[0]))), true // the one type in the interface
	}
	a := advice{rule: resultRule, what: t.allocates(s) + " its result", also: makers}
	switch copier, isPart := t.longerText(s.at); {
	case isPointer:
		object, _ := typed.Pointee(result)
		a.remedy = t.supplyObject(s, name, result)
		a.bytes, _ = t.Model.Sizeof(object)
	case isPart:
		a.why, a.remedy = "it is only copied", t.appendInstead(name, copier)
	case is.String(result) && t.isKeptByLoop(s):
		a.remedy = "give " + name + " a form that writes to a *strings.Builder, pass it one that has room for many, and slice its String" + ifLoopMakesMany
	case !is.A[*types.Slice](result.Underlying()):
	case t.isKeptByLoop(s):
		a.remedy = "give " + name + " a form that appends, pass it the end of a slice that has room for many, and cut the result with s[i:j:j]" + ifLoopMakesMany
	case t.isTemporary(s.at):
		a.remedy = fmt.Sprintf("give %s a form that appends to a slice, and pass it one from the stack or a sync.Pool, if nothing keeps it once %s returns", name, t.functionAround(s.at))
	}
	return a
}

func (t *tuner) isConversion(n ast.Node) bool {
	_, converts := typed.Converted(t.TypesInfo, n)
	return converts
}

// appendInstead says how a callee can spare the operation that copies its result.
func (t *tuner) appendInstead(callee string, copier ast.Node) string {
	form := "give " + callee + " a form that "
	destination := t.destination(copier)
	if destination == nil {
		return form + "appends to a []byte, and build the whole text in one on the stack, if its length has a usual bound"
	}
	call, name := copier.(*ast.CallExpr), model.Text(destination)
	switch to, _ := typed.Pointee(t.TypesInfo.TypeOf(destination)); {
	case t.Effects.Builtin(call) == "append":
		return form + "appends to " + name + ", if it reads nothing from that memory"
	case t.Effects.Builtin(call) == "copy":
		return form + "fills " + name + ", if the result always fits and it reads nothing from that memory"
	case is.Named(to, "strings", "Builder"):
		return form + "writes to a *strings.Builder, and pass it " + name + ", if it never has to take back what it has written"
	case typed.HasMember(to, "AvailableBuffer"), typed.HasMember(types.NewPointer(to), "AvailableBuffer"):
		return form + "appends to " + name + ".AvailableBuffer(), and write that, if the result usually fits"
	case is.Interface(to):
		return form + "appends to a []byte, if " + name + " usually holds a writer with an AvailableBuffer to pass it"
	}
	return ""
}

// supplyObject says where the caller of a constructor has room for the object.
func (t *tuner) supplyObject(s site, constructor string, pointer types.Type) string {
	object, _ := typed.Pointee(pointer)
	named, ok := types.Unalias(object).(*types.Named)
	if !ok || !is.Struct(named) {
		return ""
	}
	fill := fmt.Sprintf("give %s a form that fills a %s", constructor, t.Model.TypeName(pointer))
	if all(t.uses(s.at), inspected) && t.isTemporary(s.at) {
		return fmt.Sprintf("give %s a form that returns a %s by value, if nothing in that points to it", constructor, t.Model.TypeName(named))
	}
	if t.isTemporary(s.at) {
		return fill + ", and take that from a sync.Pool" + t.ifNotKept(s.at)
	}
	for _, u := range t.uses(s.at) {
		field, holder := t.fieldAt(u.at)
		// A field that is set later, or that links a tree, does not get exactly one object.
		if field != nil && u.role == enclosed && !isLinked(named) && types.Identical(field.Type(), pointer) {
			return fmt.Sprintf("%s, and hold that by value in %s beside %s, if each may keep the other alive and neither is copied", fill, typed.Name(holder).Name(), field.Name())
		}
	}
	switch size, _ := t.Model.Sizeof(named); {
	case size > largestChunked:
	case t.isKeptByLoop(s):
		return fill + ", and point into a []" + t.Model.TypeName(named) + " that serves many iterations" + ifLoopMakesMany
	case s.Site != nil && t.hasOwnerFor(named) && isLinked(named): // an inlined constructor has no owner of its own
		return fmt.Sprintf("%s, and take that from a []%s that %s holds and refills "+inChunks, fill, t.Model.TypeName(named), t.ownerName()) + t.ifOwnerMakesMany()
	}
	return ""
}

// makers lists the code that allocates the first result of a function of this package.
func (t *tuner) makers(fn *types.Func, depth int) (makers []ast.Node) {
	if !t.hasBody(fn) {
		return nil
	}
	decl, ok := t.Effects.DeclFor(t.Syntax.Pos(), fn)
	if !ok || effects.TooLong(decl.Node().Pos(), decl.Node().End()) {
		return nil
	}
	decl.Inspect([]ast.Node{(*ast.ReturnStmt)(nil), (*ast.FuncLit)(nil)}, func(c inspector.Cursor) bool {
		if stmt, ok := c.Node().(*ast.ReturnStmt); ok && t.isWarm(stmt.Pos()) {
			if len(stmt.Results) > 0 {
				makers = append(makers, t.makersOf(stmt.Results[0], depth)...)
			} else {
				makers = append(makers, t.makersOfVar(fn.Signature().Results().At(0), depth)...)
			}
		}
		return false
	})
	return slices.Compact(makers[:min(len(makers), mostUses)])
}

func (t *tuner) makersOf(e ast.Expr, depth int) []ast.Node {
	if t.TypesInfo.Types[e].Value != nil || depth > mostDepth {
		return nil
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return t.makersOfVar(t.Effects.Var(e), depth)
	case *ast.SliceExpr:
		return t.makersOf(e.X, depth)
	case *ast.UnaryExpr:
		if literal, ok := e.X.(*ast.CompositeLit); ok {
			return []ast.Node{literal.Type}
		}
		if v := t.Effects.Var(e.X); e.Op == token.AND && is.Local(v) {
			if def, ok := t.Effects.Def(v); ok {
				return []ast.Node{def.Node()}
			}
		}
	case *ast.CompositeLit:
		if is.A[*types.Slice](t.Effects.Core(e)) && len(e.Elts) > 0 {
			return []ast.Node{e.Type}
		}
	case *ast.BinaryExpr:
		if is.Basic(t.TypesInfo.TypeOf(e), types.IsString) {
			return []ast.Node{e}
		}
	case *ast.CallExpr:
		return t.makersOfCall(e, depth)
	}
	return nil
}

func (t *tuner) makersOfCall(call *ast.CallExpr, depth int) []ast.Node {
	if operand, converts := typed.Converted(t.TypesInfo, call); converts {
		if is.Basic(t.TypesInfo.TypeOf(operand), types.IsString) == is.Basic(t.TypesInfo.TypeOf(call), types.IsString) {
			return t.makersOf(operand, depth)
		}
		return append(t.makersOf(operand, depth+1), call)
	}
	if receiver, _ := typed.Method(call); receiver != nil && is.Local(t.Effects.Var(receiver)) && is.BuilderOrBuffer(t.TypesInfo.TypeOf(receiver)) {
		return t.makersOfVar(t.Effects.Var(receiver), depth)
	}
	callee, builtin := typed.Callee(t.TypesInfo, call), t.Effects.Builtin(call)
	switch {
	case builtin == "make", builtin == "new":
		return []ast.Node{call}
	case callee == nil:
	case appendForms[callee.FullName()] != "", makesText(callee), splits(callee), callee.FullName() == "(hash.Hash).Sum" && t.TypesInfo.Types[call.Args[0]].IsNil():
		return []ast.Node{call}
	case callee.Pkg() == t.Pkg && callee.Signature().Results() != nil:
		return t.makers(callee.Origin(), depth+2)
	}
	return nil
}

// makersOfVar lists the code that creates and grows a local slice or builder.
func (t *tuner) makersOfVar(v *types.Var, depth int) (makers []ast.Node) {
	if v == nil || v.Kind() != types.LocalVar && v.Kind() != types.ResultVar {
		return nil
	}
	if def, ok := t.Effects.Def(v); !ok || (&follower{tuner: t, trusts: true}).fate(def, 1) == isKept {
		return nil // the callee has a use for it too
	}
	value, hasOwn := t.Effects.Initializer(v)
	if value != nil {
		makers = t.makersOf(value, depth+1)
	}
	isEmpty := hasOwn && value == nil || v.Kind() == types.ResultVar || is.A[*ast.CompositeLit](value)
	if !isEmpty && makers == nil {
		return nil // it comes from elsewhere
	}
	uses := t.Effects.Uses(v)
	for _, u := range uses[:min(len(uses), mostUses)] {
		call, isCall := u.Ident.Parent().Node().(*ast.CallExpr)
		if is.BuilderOrBuffer(v.Type()) || isCall && t.Effects.Extends(call) {
			makers = append(makers, u.Ident.Node())
		}
	}
	return makers
}
