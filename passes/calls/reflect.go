package calls

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// reflectCall returns the name of the function or method of package reflect that e calls, or "".
func (k checker) reflectCall(e ast.Expr) string {
	if fn := typed.Callee(k.TypesInfo, ast.Unparen(e)); fn != nil && is.From("reflect", fn) {
		return fn.Name()
	}
	return ""
}

// assertion returns the type assertion or type switch on the value at c, and whether it may fail without a panic.
func (k checker) assertion(c inspector.Cursor) (assert *ast.TypeAssertExpr, mayFail bool) {
	if c.ParentEdgeKind() != edge.TypeAssertExpr_X {
		return nil, false
	}
	assert = c.Parent().Node().(*ast.TypeAssertExpr)
	return assert, assert.Type == nil || is.A[*types.Tuple](k.TypesInfo.TypeOf(assert))
}

// isPointerShaped reports whether an interface holds a t without a copy on the heap.
func isPointerShaped(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Pointer, *types.Map, *types.Chan, *types.Signature:
		return true
	}
	return false
}

// lastAssigned returns the value that every path to the call has just given the variable e, or else e.
func (s site) lastAssigned(e ast.Expr) ast.Expr {
	v := s.Effects.Var(e)
	if !is.Local(v) {
		return e
	}
	for stmt, ok := rewrite.StatementAround(s.at).PrevSibling(); ok; stmt, ok = stmt.PrevSibling() {
		if assign, isAssign := stmt.Node().(*ast.AssignStmt); isAssign && len(assign.Lhs) == 1 && s.Effects.Var(assign.Lhs[0]) == v {
			return assign.Rhs[0]
		}
		if s.Effects.AccessIn(v, stmt.Node()).Has(effects.Written) {
			break
		}
	}
	return e
}

func (s site) assertInPlace() string {
	assert, mayFail := s.assertion(s.at)
	isNeverAddressable := slices.Contains([]string{"Addr", "New", "ValueOf", "Zero", "MapIndex", "Key", "Value", "Convert"}, s.reflectCall(s.lastAssigned(s.receiver)))
	if assert == nil || isNeverAddressable {
		return ""
	}
	v := types.ExprString(s.receiver)
	if !s.src.Allows(s.call.Pos(), "go1.25") { // which has TypeAssert
		if !mayFail {
			return ""
		}
		return "first test " + v + ".Type(), if " + v + " is often addressable, is not of an interface type and seldom matches"
	}
	if assert.Type == nil {
		return "try reflect.TypeAssert for each case, if " + v + " is often addressable and no case needs it as an interface"
	}
	advice := fmt.Sprintf("use reflect.TypeAssert[%s](%s), if %[2]s is often addressable", types.ExprString(assert.Type), v)
	switch t := s.TypesInfo.TypeOf(assert.Type); {
	case !is.Interface(t) && !isPointerShaped(t):
		return advice
	case mayFail:
		return advice + " and the assertion often fails"
	}
	return ""
}

const whileIterating = "if it may be addressable (CanAddr can lead to pointer methods), may be overwritten on each iteration, and the map is not from an unexported field"

func (s site) rangeOverMap() string {
	uses := s.uses(s.at)
	if len(uses) != 1 || uses[0].ParentEdgeKind() != edge.RangeStmt_X {
		return ""
	}
	if key := s.Effects.Var(uses[0].Parent().Node().(*ast.RangeStmt).Value); key != nil {
		for _, use := range s.Effects.Uses(key) {
			if s.isStored(use.Ident) {
				return ""
			}
		}
	}
	return "use MapRange, and SetIterKey on one Value made before the loop, " + whileIterating + " or added to meanwhile"
}

func (s site) readWithKey() string {
	key := s.Effects.Var(s.call.Args[0])
	if key == nil || slices.ContainsFunc(s.uses(s.at), s.isStored) {
		return ""
	}
	def, ok := s.Effects.Def(key)
	if !ok || def.ParentEdgeKind() != edge.RangeStmt_Value {
		return ""
	}
	keys := def.Parent().Node().(*ast.RangeStmt).X
	if m, _ := typed.Method(keys); m == nil || s.reflectCall(keys) != "MapKeys" || !s.Effects.Same(m, s.receiver) {
		return ""
	}
	return "use MapRange, and SetIterValue on one Value made before the loop, " + whileIterating + " or added to meanwhile"
}

func (s site) readIntoOne() string {
	if s.Paths.At(s.call.Pos()).Loop == nil || slices.ContainsFunc(s.uses(s.at), s.isStored) {
		return ""
	}
	return "use SetIter" + s.name + " on one Value made before the loop, " + whileIterating
}

// setOn returns v, if the value at c is the argument of v.Set.
func (k checker) setOn(c inspector.Cursor) ast.Expr {
	if k.passedTo(c, "reflect") != "Set" {
		return nil
	}
	call := c.Parent().Node().(*ast.CallExpr)
	if method, ok := typed.MethodOf(k.TypesInfo, call); ok {
		return method.X
	}
	return nil
}

func (s site) growInPlace() string {
	slice := s.call.Args[0]
	advice := "call Grow and SetLen on " + types.ExprString(slice) + " and set the new elements by Index, if "
	if v := s.setOn(s.at); v != nil && s.Effects.Same(v, slice) {
		return advice + "they are not read from that Value itself"
	}
	if assign, ok := idiom.Assignment(s.at); ok && s.Effects.Same(assign.Lhs[0], slice) && s.Paths.At(s.call.Pos()).Loop != nil {
		return advice + "it can be a settable Value of its own, as from reflect.New(t).Elem()"
	}
	return ""
}

func (s site) makeInPlace() string {
	uses := s.uses(s.at)
	if slices.ContainsFunc(uses, func(use inspector.Cursor) bool { return s.passedTo(use, "reflect") == "Copy" }) {
		return "" // it may be filled from the slice that it replaces
	}
	for _, use := range uses {
		if v := s.setOn(use); v != nil && s.integer(s.call.Args[2]) != 0 {
			return "call SetZero, Grow and SetLen on " + types.ExprString(v) + ", if it is a slice that may be set this early, be nil when empty and have spare capacity"
		}
	}
	return ""
}

func (s site) spareNew() string {
	if method, call := methodOn(s.at); method == "Interface" {
		if assert, mayFail := s.assertion(call); mayFail && assert.Type != nil && is.Interface(s.TypesInfo.TypeOf(assert.Type)) {
			return "first test reflect.PointerTo(" + types.ExprString(s.call.Args[0]) + ").Implements, if the assertion often fails"
		}
	}
	isCopy := func(use inspector.Cursor) bool {
		return slices.Contains([]string{"Set", "SetMapIndex", "Append"}, s.passedTo(use, "reflect"))
	}
	if s.Paths.At(s.call.Pos()).Loop == nil {
		return ""
	}
	copied := false
	for _, use := range s.uses(s.at) {
		if isCopy(use) || s.isStored(use) {
			return "" // the pointer itself is kept
		}
		if method, elem := methodOn(use); method == "Elem" {
			copied = copied || slices.ContainsFunc(s.uses(elem), isCopy)
		}
	}
	if !copied {
		return ""
	}
	return "make one before the loop and clear it with SetZero, if its type stays the same and nothing keeps its address"
}

var setters = []struct {
	kind types.BasicInfo
	name string
}{
	{types.IsString, "SetString"}, {types.IsUnsigned, "SetUint"}, {types.IsInteger, "SetInt"}, {types.IsFloat, "SetFloat"},
}

func (s site) setDirectly() string {
	v, x := s.setOn(s.at), s.TypesInfo.Types[s.call.Args[0]]
	if v == nil || x.Value != nil || is.TypeParam(x.Type) {
		return ""
	}
	// A value of one byte or none is boxed without an allocation.
	if size, _ := s.Model.Sizeof(x.Type); size <= 1 || is.Interface(x.Type) || isPointerShaped(x.Type) || x.IsNil() {
		return ""
	}
	target := types.ExprString(v)
	for _, setter := range setters {
		if is.Basic(x.Type, setter.kind) {
			return fmt.Sprintf("use %s.%s, if %[1]s is never of an interface type", target, setter.name)
		}
	}
	return fmt.Sprintf("assign through %s.Addr().Interface().(*%s), if %[1]s has exactly that type", target, s.Model.TypeName(x.Type))
}
