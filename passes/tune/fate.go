package tune

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
)

// The compiler must prove that a pointer dies. Advice needs only good reason to think so, and states
// the rest as its condition. This file follows a value by what the source plainly does with it.

// A use is where a value ends up, after any local variables.
type use struct {
	role role
	at   inspector.Cursor
}

type role uint8

const (
	inspected role = iota // indexed, ranged over, compared, called, or asked for a field
	copied                // its elements are appended, converted or concatenated
	passed                // as an argument or a receiver
	enclosed              // in a composite literal
	returned
	stored // or anything else
)

const (
	mostUses  = 200 // bounds the work on one value
	mostDepth = 3   // of calls and literals that a value is followed into
)

// uses lists the uses of the value at c, which may be the declaration of a variable.
func (t *tuner) uses(c inspector.Cursor) (all []use) {
	seen, work := map[*types.Var]bool{}, []inspector.Cursor{c}
	follow := func(v *types.Var, at inspector.Cursor) {
		if !is.Local(v) {
			all = append(all, use{stored, at})
		} else if !seen[v] {
			seen[v] = true
			if v.Kind() == types.ResultVar {
				all = append(all, use{returned, at})
			}
			for _, u := range t.Effects.Uses(v)[:min(len(t.Effects.Uses(v)), mostUses+1)] {
				work = append(work, u.Ident)
			}
		}
	}
	if name, ok := c.Node().(*ast.Ident); ok && t.TypesInfo.Defs[name] != nil {
		work = nil
		follow(t.TypesInfo.Defs[name].(*types.Var), c)
	}
	for i := 0; i < len(work); i++ {
		if i == mostUses {
			return []use{{stored, c}}
		}
		at := work[i]
		if t.yieldsOperand(at) {
			work = append(work, at.Parent())
		} else if target := idiom.Target(at); target != nil && !is.Blank(target) {
			follow(t.Effects.Var(target), at)
		} else if at.ParentEdgeKind() != edge.AssignStmt_Lhs && target == nil {
			all = append(all, use{t.roleOf(at), at})
		}
	}
	return all
}

// yieldsOperand reports whether the expression around c refers to the same storage as c.
func (t *tuner) yieldsOperand(c inspector.Cursor) bool {
	switch parent := c.Parent().Node().(type) {
	case *ast.ParenExpr:
		return true
	case *ast.UnaryExpr:
		return parent.Op == token.AND
	case *ast.SliceExpr:
		return parent.X == c.Node()
	case *ast.IndexExpr:
		return parent.X == c.Node() && t.isAddressed(c.Parent())
	case *ast.SelectorExpr:
		return t.isAddressed(c.Parent())
	case *ast.TypeAssertExpr:
		return parent.Type != nil
	case *ast.CallExpr:
		if t.isUnsafe(parent) {
			return false
		}
		if t.isConversion(parent) {
			return is.Basic(t.typeAt(c), types.IsString) == is.Basic(t.typeAt(c.Parent()), types.IsString)
		}
		return len(parent.Args) > 0 && parent.Args[0] == c.Node() && t.Effects.Extends(parent)
	}
	return false
}

// isAddressed reports whether the field or element at c gets a pointer to it.
func (t *tuner) isAddressed(c inspector.Cursor) bool {
	_, access := t.Effects.AccessAt(c)
	return access.Has(effects.Addressed) && c.ParentEdgeKind() != edge.CallExpr_Fun
}

func (t *tuner) roleOf(c inspector.Cursor) role {
	switch parent := c.Parent().Node().(type) {
	case *ast.SelectorExpr:
		if selection := t.TypesInfo.Selections[parent]; selection == nil || selection.Kind() == types.FieldVal {
			return inspected
		} else if c.Parent().ParentEdgeKind() == edge.CallExpr_Fun {
			return passed
		}
	case *ast.IndexExpr:
		if parent.X == c.Node() || c.Parent().ParentEdgeKind() != edge.AssignStmt_Lhs {
			return inspected
		}
	case *ast.StarExpr, *ast.RangeStmt, *ast.SwitchStmt, *ast.CaseClause, *ast.ExprStmt, *ast.UnaryExpr, *ast.TypeAssertExpr:
		return inspected
	case *ast.SendStmt:
		if parent.Chan == c.Node() {
			return inspected
		}
	case *ast.BinaryExpr:
		if parent.Op == token.ADD {
			return copied
		}
		return inspected
	case *ast.AssignStmt: // +=
		return copied
	case *ast.CallExpr:
		return t.roleInCall(c, parent)
	case *ast.CompositeLit, *ast.KeyValueExpr:
		return enclosed
	case *ast.ReturnStmt:
		return returned
	}
	return stored
}

func (t *tuner) roleInCall(c inspector.Cursor, call *ast.CallExpr) role {
	if t.isUnsafe(call) {
		return stored
	}
	if t.isConversion(call) {
		return copied
	}
	switch builtin := t.Effects.Builtin(call); {
	case builtin == "copy", builtin == "append" && call.Ellipsis.IsValid():
		return copied
	case builtin == "append", builtin == "panic", c.Parent().ParentEdgeKind() == edge.GoStmt_Call:
		return stored
	case builtin != "", call.Fun == c.Node():
		return inspected
	}
	callee := typed.Callee(t.TypesInfo, call)
	if callee != nil && (is.IOMethod(callee) || callee.Name() == "WriteString" && is.Standard(callee.Pkg().Path())) {
		return copied
	}
	return passed
}

// isUnsafe reports whether call uses package unsafe, after which types no longer tell what refers to its operand.
func (t *tuner) isUnsafe(call *ast.CallExpr) bool {
	fn := typed.Object(t.TypesInfo, ast.Unparen(call.Fun))
	return fn != nil && fn.Pkg() == types.Unsafe && t.TypesInfo.Types[call].Value == nil
}

// isTemporary reports whether the value at c seems to be done with when its function returns.
func (t *tuner) isTemporary(c inspector.Cursor) bool {
	uses := t.uses(c)
	// Code that is not in sight is likely to keep an object that was made only to be handed to it.
	value, _ := typed.Pointee(t.typeAt(c))
	isWorkedOn := slices.ContainsFunc(uses, func(u use) bool {
		return u.at.ParentEdgeKind() == edge.SelectorExpr_X && u.at.Parent().ParentEdgeKind() != edge.AssignStmt_Lhs
	})
	f := follower{tuner: t, trusts: isWorkedOn || !is.Struct(value) || !t.Model.Layout.Shape(value).Pointers}
	return len(uses) > 0 && f.fate(c, 0) == dies
}

// A fate is the furthest that a value gets.
type fate uint8

const (
	dies fate = iota
	isReturned
	isKept
)

// A follower finds the fate of one value.
type follower struct {
	*tuner
	trusts     bool           // code that is not in sight to keep nothing
	isEnclosed bool           // in another struct
	fields     []types.Object // that hold it there
	steps      int
}

func (f *follower) fate(c inspector.Cursor, depth int) (furthest fate) {
	for _, u := range f.uses(c) {
		if f.steps++; f.steps > 5*mostUses {
			return isKept
		}
		if furthest = max(furthest, f.fateOfUse(u, depth), f.fateOfClosure(u, c, depth)); furthest == isKept {
			break
		}
	}
	return furthest
}

func (f *follower) fateOfUse(u use, depth int) fate {
	switch {
	case u.role == stored:
		return isKept
	case u.role == enclosed && (depth >= mostDepth || !is.Struct(f.typeAt(literalAround(u.at)))):
		return isKept // elements are not followed
	case u.role == returned:
		if kind, i := u.at.ParentEdge(); kind == edge.ReturnStmt_Results && i > 0 {
			return isKept // only first results are followed
		}
		return isReturned
	case u.role == enclosed:
		f.isEnclosed = true
		if field, _ := f.fieldAt(u.at); field != nil {
			f.fields = append(f.fields, field)
		}
		return f.fate(literalAround(u.at), depth+1)
	case u.role == inspected && u.at.ParentEdgeKind() == edge.StarExpr_X && f.isEnclosed:
		return f.fate(u.at.Parent(), depth) // a copy holds it too
	case u.role == inspected && u.at.ParentEdgeKind() == edge.SelectorExpr_X:
		if slices.Contains(f.fields, typed.Object(f.TypesInfo, asExpr(u.at.Parent().Node()))) {
			return f.fate(u.at.Parent(), depth)
		}
	case u.role == passed:
		return f.fateInCall(u.at, depth)
	}
	return dies
}

// fateOfClosure returns the fate of the func literal, if any, that captures the value made at origin.
func (f *follower) fateOfClosure(u use, origin inspector.Cursor, depth int) fate {
	literal, ok := effects.Func(u.at)
	switch {
	case !ok || is.Within(origin.Node(), literal.Node()):
		return dies
	case depth >= mostDepth, literal.Parent().ParentEdgeKind() == edge.GoStmt_Call:
		return isKept
	}
	return f.fate(literal, depth+1)
}

func (f *follower) fateInCall(operand inspector.Cursor, depth int) fate {
	call, callee, index := f.callOf(operand)
	if idiom.CallsBack(f.Pass, call.Node().(*ast.CallExpr)) {
		return isKept
	}
	inCallee := f.fateUnseen(callee, index, f.typeAt(call), f.typeAt(operand))
	// Elements are not followed, and an escape summary speaks only of their slice.
	if callee != nil && isPacked(call.Node().(*ast.CallExpr), callee, index) && !is.From("fmt", callee) {
		return isKept
	}
	if f.hasBody(callee) && depth < mostDepth {
		param, named := f.Effects.Def(typed.Inputs(callee)[index])
		if !named {
			return dies
		}
		inCallee = f.fate(param, depth+1)
	}
	switch {
	case inCallee != isReturned:
		return inCallee
	case depth >= mostDepth:
		return isKept
	}
	return f.fate(call, depth+1)
}

// fateUnseen guesses the fate of an operand in a callee, which may be nil, without its body.
func (f *follower) fateUnseen(callee *types.Func, index int, result, operand types.Type) fate {
	isProvenDone := callee != nil && !f.isEnclosed && f.Model.Retains(callee, index) == model.No
	isKeeper := callee != nil && slices.Contains(keepers, callee.Pkg().Path())
	switch {
	case !isProvenDone && (isKeeper || !f.trusts):
		return isKept
	case isProvenDone && is.Basic(operand, types.IsString):
	case f.mayHold(result, operand): // if not the operand, then what it refers to, as with Buffer.Bytes
		if callee != nil && callee.Pkg() != f.Pkg && f.Model.Retains(callee, index) != model.No {
			f.encloseIn(result, operand)
		}
		return isReturned
	case callee != nil && is.Bytes(operand.Underlying()) && f.Model.ReachesResult(callee, index) && f.mayHold(result, types.Typ[types.String]):
		return isReturned // as a string, by way of package unsafe
	}
	return dies
}

// encloseIn notes that the first result of a call, if it is another struct, may have the operand in a field.
func (f *follower) encloseIn(result, operand types.Type) {
	if tuple, ok := result.(*types.Tuple); ok {
		result = tuple.At(0).Type()
	}
	holder, _ := typed.Pointee(result)
	fields, isStruct := holder.Underlying().(*types.Struct)
	if !isStruct || types.Identical(result, operand) {
		return
	}
	f.isEnclosed = true
	for field := range fields.Fields() {
		if types.AssignableTo(operand, field.Type()) {
			f.fields = append(f.fields, field)
		}
	}
}

// isPacked reports whether the input of callee at index is a slice that the call makes of its last arguments.
func isPacked(call *ast.CallExpr, callee *types.Func, index int) bool {
	return callee.Signature().Variadic() && index == len(typed.Inputs(callee))-1 && !call.Ellipsis.IsValid()
}

// keepers are the standard packages whose purpose is to hold on to what they are given.
var keepers = []string{"container/heap", "container/list", "container/ring", "context", "runtime", "sync", "sync/atomic", "time", "unique", "unsafe", "weak"}

// callOf returns the call that has operand as an argument or receiver. If the callee is static, index
// is that of the operand among typed.Inputs.
func (t *tuner) callOf(operand inspector.Cursor) (call inspector.Cursor, callee *types.Func, index int) {
	call = operand.Parent()
	kind, index := operand.ParentEdge()
	if kind == edge.SelectorExpr_X {
		call, index = call.Parent(), 0
	}
	node := call.Node().(*ast.CallExpr)
	if callee = typeutil.StaticCallee(t.TypesInfo, node); callee == nil {
		return call, nil, 0
	}
	if _, isMethod := typed.MethodOf(t.TypesInfo, node); isMethod && kind == edge.CallExpr_Args {
		index++
	}
	callee = callee.Origin()
	return call, callee, min(index, len(typed.Inputs(callee))-1)
}

// mayHold reports whether the results of a call are of a type that could lead to one of its operands.
func (t *tuner) mayHold(result, operand types.Type) bool {
	if tuple, ok := result.(*types.Tuple); ok {
		return tuple.Len() > 0 && t.mayHold(tuple.At(0).Type(), operand)
	}
	if is.Basic(result, types.IsString) {
		return is.Basic(operand, types.IsString) || is.Named(operand, "strings", "Builder")
	}
	if isError(result) {
		return types.AssignableTo(operand, result)
	}
	return t.Model.Layout.Shape(result).Pointers
}

func isError(t types.Type) bool { return types.Identical(t, typed.Error) }

// literalAround returns the composite literal of which c is an element.
func literalAround(c inspector.Cursor) inspector.Cursor {
	if is.A[*ast.KeyValueExpr](c.Parent().Node()) {
		c = c.Parent()
	}
	return c.Parent()
}

// fieldAt returns the field that the value at c is given to, and the struct that has it.
func (t *tuner) fieldAt(c inspector.Cursor) (field *types.Var, of types.Type) {
	if selector, ok := idiom.Target(c).(*ast.SelectorExpr); ok {
		field, _ = t.TypesInfo.Uses[selector.Sel].(*types.Var)
		of = t.TypesInfo.TypeOf(selector.X)
	} else if kind, i := c.ParentEdge(); kind == edge.KeyValueExpr_Value {
		field, _ = typed.Object(t.TypesInfo, c.Parent().Node().(*ast.KeyValueExpr).Key).(*types.Var)
		of = t.typeAt(literalAround(c))
	} else if kind == edge.CompositeLit_Elts {
		of, _ = typed.Pointee(t.typeAt(c.Parent()))
		if fields, ok := of.Underlying().(*types.Struct); ok {
			field = fields.Field(i)
		}
	}
	if field == nil || !field.IsField() || field.Pkg() != t.Pkg || typed.Name(of) == nil {
		return nil, nil
	}
	return field, of
}

// typeAt returns the type of the expression at c. It is invalid for a statement, such as the site s += x.
func (t *tuner) typeAt(c inspector.Cursor) types.Type {
	if e, ok := c.Node().(ast.Expr); ok && t.TypesInfo.TypeOf(e) != nil {
		return t.TypesInfo.TypeOf(e)
	}
	return types.Typ[types.Invalid]
}

// all reports whether there are uses, and each has one of the roles.
func all(uses []use, roles ...role) bool {
	return len(uses) > 0 && !slices.ContainsFunc(uses, func(u use) bool { return !slices.Contains(roles, u.role) })
}

// first returns the first of uses that has a role.
func first(uses []use, r role) (inspector.Cursor, bool) {
	for _, u := range uses {
		if u.role == r {
			return u.at, true
		}
	}
	return inspector.Cursor{}, false
}
