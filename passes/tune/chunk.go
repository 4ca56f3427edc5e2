package tune

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
)

// largestChunked is the size of an object at which clearing and scanning it outweigh allocating it.
const largestChunked = 256

// inChunks keeps what an owner of few objects leaves unused below what it uses.
const inChunks = "in chunks of 2, 4 and so on up to 32"

// findOwner returns the receiver, or else the first parameter, that points to a struct of this
// package. One that holds a lock is shared by goroutines, which could not share a chunk.
func (t *tuner) findOwner() *types.Var {
	for _, v := range typed.Inputs(t.Object) {
		if base, _ := typed.Pointee(v.Type()); t.ownStruct(v.Type()) != "" && !typed.Holds(base, isLock) && !t.isReadOnly(base) {
			return v
		}
	}
	return nil
}

// isReadOnly reports whether a struct is exported and has no mutable field, so that goroutines are likely to share one.
func (t *tuner) isReadOnly(object types.Type) bool {
	isSet := func(field *types.Var) bool { return t.mutable.For(t.Syntax.Pos()).Has(t.Survey.Key(field.Origin())) }
	return typed.Name(object).Exported() && !slices.ContainsFunc(slices.Collect(object.Underlying().(*types.Struct).Fields()), isSet)
}

func isLock(t types.Type) bool { return is.Named(t, "sync", "Mutex") || is.Named(t, "sync", "RWMutex") }

func (t *tuner) ownerName() string { return typed.Name(t.owner.Type()).Name() }

// ifOwnerMakesMany is the condition for cutting objects from a chunk in the owner.
func (t *tuner) ifOwnerMakesMany() string {
	owner := "each " + t.ownerName()
	if !slices.ContainsFunc(t.Effects.Uses(t.owner), func(u effects.Use) bool { return u.Ident.ParentEdgeKind() == edge.SelectorExpr_X }) {
		owner = t.owner.Name() + " is never nil, " + owner
	}
	return ", if " + owner + " makes many and is never shared by goroutines, and one that lives on may keep its whole chunk alive"
}

// chunk advises on an object or a short slice that is kept, where the types suggest that there are many.
//
//	return &node{...}      if len(p.nodes) == 0 { p.nodes = make([]node, 32) }
//	                       n := &p.nodes[0]; p.nodes = p.nodes[1:]; *n = node{...}
func (t *tuner) chunk(s site) advice {
	made := s.Site.Source.Type
	if t.Graph.Escapes(s.Site.Cell) != model.Yes || t.Size(s.Site) > largestChunked {
		return advice{}
	}
	if slice, ok := typed.Core(made).(*types.Slice); ok && s.Kind == flow.Literal && !s.Site.Source.Pointer {
		return t.chunkSlice(s, slice)
	}
	named, ok := types.Unalias(made).(*types.Named)
	if !ok || !is.Struct(named) || s.Kind == flow.Variable && t.Explain(s.Site.Cell).Captured {
		return advice{}
	}
	chunk := "[]" + t.Model.TypeName(named)
	switch {
	case t.hasOwnerFor(named) && (t.isOneOfMany(named) || t.isCollected(s)):
		return advice{rule: chunkRule, remedy: fmt.Sprintf("take it from a %s that %s holds and refills "+inChunks, chunk, t.ownerName()) + t.ifOwnerMakesMany()}
	case isLinked(named) && !all(t.uses(s.at), inspected, passed):
		return advice{rule: chunkRule, remedy: fmt.Sprintf("let the callers of %s pass a *%s to take it from, and refill that "+inChunks+", "+
			"if they make many together and one that lives on may keep its whole chunk alive", t.Object.Name(), chunk)}
	}
	return advice{}
}

func (t *tuner) hasOwnerFor(object *types.Named) bool {
	return t.owner != nil && typed.Name(t.owner.Type()) != object.Obj()
}

const ifLoopMakesMany = ", if the loop makes many, and one that lives on may keep the memory of the others alive"

// isKeptByLoop reports whether a loop makes the value at s, and goes on while something keeps it.
func (t *tuner) isKeptByLoop(s site) bool {
	return t.Paths.At(s.Node.Pos()).OwnLoop() != nil && (&follower{tuner: t}).fate(s.at, 0) == isKept
}

// chunkInLoop advises on a short slice that a loop makes for a callee to keep.
func (t *tuner) chunkInLoop(s site) advice {
	isSlice := s.Kind == flow.Literal && is.A[*types.Slice](typed.Core(t.typeAt(s.at)))
	if !isSlice || t.Graph.Escapes(s.Site.Cell) != model.Yes || t.Size(s.Site) > largestChunked || !t.isKeptByLoop(s) {
		return advice{}
	}
	return advice{rule: chunkRule, remedy: "cut it with s[i:j:j] from a slice that has room for many" + ifLoopMakesMany}
}

// part advises on a variable that is on the heap only for a new struct to point to it.
//
//	n := len(s); return &stats{count: &n}      both := &struct{ stats; n int }{n: len(s)}
//	                                           both.count = &both.n; return &both.stats
func (t *tuner) part(s site) advice {
	if s.Site == nil || s.Kind != flow.Variable || s.Call != nil && !is.A[*types.Pointer](t.typeAt(s.at)) {
		return advice{}
	}
	// A use of the variable itself copies its value.
	pointers := slices.DeleteFunc(t.uses(s.at), func(u use) bool { return s.Call == nil && types.Identical(t.typeAt(u.at), t.typeAt(s.at)) })
	if len(pointers) != 1 || pointers[0].role != enclosed {
		return advice{}
	}
	whole, ok := literalAround(pointers[0].at).Parent().Node().(*ast.UnaryExpr)
	if !ok || !is.Struct(t.TypesInfo.TypeOf(whole.X)) || t.Model.Escapes(whole) != model.Yes {
		return advice{}
	}
	a := advice{rule: chunkRule, remedy: "allocate it and the " + t.Model.TypeName(t.TypesInfo.TypeOf(whole.X)) + " as fields of one struct, if each may keep the memory of the other alive"}
	if s.Call != nil {
		a.rule, a.what = resultRule, t.Model.CalleeName(s.Node)+" allocates its result"
	}
	return a
}

// pointerInMap advises on a number or a bool that is on the heap only for a private map to point to it.
//
//	n := 1; p.depths[rule] = &n      p.depths[rule] = 1
func (t *tuner) pointerInMap(s site) advice {
	if !is.Basic(s.Site.Source.Type, types.IsNumeric|types.IsBoolean) || t.Graph.Escapes(s.Site.Cell) != model.Yes {
		return advice{}
	}
	pointers := slices.DeleteFunc(t.uses(s.at), func(u use) bool { return u.role == inspected || !is.A[*types.Pointer](t.typeAt(u.at)) })
	if len(pointers) != 1 {
		return advice{}
	}
	entry, ok := idiom.Target(pointers[0].at).(*ast.IndexExpr)
	if !ok {
		return advice{}
	}
	table, isMap := t.Effects.Core(entry.X).(*types.Map)
	v, _ := typed.Object(t.TypesInfo, entry.X).(*types.Var)
	if !isMap || !is.A[*types.Pointer](table.Elem()) || v == nil || v.Exported() || v.Kind() == types.ParamVar {
		return advice{}
	}
	return advice{rule: chunkRule, remedy: fmt.Sprintf("let %s hold %s in place of pointers, and store a value again after changing it, "+
		"if no pointer from it is kept or used outside the map's lock, and nothing tells nil from zero", v.Name(), t.Model.TypeName(s.Site.Source.Type))}
}

// chunkSlice advises on a slice that holds, or belongs to, one of many objects.
func (t *tuner) chunkSlice(s site, slice *types.Slice) advice {
	if t.owner == nil || !t.isPartOfMany(s) && !t.holdsMany(slice.Elem()) {
		return advice{}
	}
	return advice{rule: chunkRule, remedy: fmt.Sprintf("cut it with s[:n:n] from a %s that %s holds and refills in chunks that double from the first size",
		t.Model.TypeName(slice), t.ownerName()) + t.ifOwnerMakesMany()}
}

// holdsMany reports whether a slice of elem is a list of the objects that the owner builds.
func (t *tuner) holdsMany(elem types.Type) bool {
	base, isPointer := typed.Pointee(elem)
	named, ok := types.Unalias(base).(*types.Named)
	return ok && (isPointer || isFamily(elem)) && t.isProduct(named)
}

func (t *tuner) isPartOfMany(s site) bool {
	return slices.ContainsFunc(t.uses(s.at), func(u use) bool {
		_, whole := t.fieldAt(u.at)
		if whole == nil || typed.Name(whole) == typed.Name(t.owner.Type()) {
			return false
		}
		named, ok := typed.Name(whole).Type().(*types.Named)
		return ok && t.isOneOfMany(named)
	})
}

// chunkText advises on text that a reader of input copies and keeps.
func (t *tuner) chunkText(s site) advice {
	operand, converts := typed.Converted(t.TypesInfo, s.Node)
	if !converts || t.Graph.Escapes(s.Site.Cell) != model.Yes {
		return advice{}
	}
	from := t.TypesInfo.TypeOf(operand).Underlying()
	switch slice, toSlice := t.typeAt(s.at).Underlying().(*types.Slice); {
	case toSlice:
		return t.chunkSlice(s, slice)
	case is.Basic(from, types.IsInteger):
		return advice{rule: chunkRule, remedy: "slice it from the input, or from one string of all ASCII characters, if " + model.Text(operand) + " is usually among those"}
	case t.owner != nil && (readsInput(t.owner.Type(), 0) || t.isOwners(operand)):
		return advice{rule: chunkRule, remedy: fmt.Sprintf("write %s to a strings.Builder that %s holds and replaces when it is full, and slice its String",
			model.Text(operand), t.ownerName()) + t.ifOwnerMakesMany()}
	case is.Bytes(from) && is.A[*ast.SliceExpr](operand) && t.inputOf(operand) != nil:
		return advice{rule: chunkRule, remedy: fmt.Sprintf("let the callers of %s convert all of %s to a string once, and slice that, "+
			"if they take many pieces and one that lives on may keep the whole alive", t.Object.Name(), t.inputOf(operand).Name())}
	}
	return advice{}
}

// isOwners reports whether e is a field of the owner, or a piece of one, in a method that does not
// merely return it.
func (t *tuner) isOwners(e ast.Expr) bool {
	field, ok := unsliced(e).(*ast.SelectorExpr)
	return ok && t.Effects.Var(field.X) == t.owner && t.Object.Signature().Results() == nil
}

// inputOf returns the parameter that e is, or is a piece of, or nil.
func (t *tuner) inputOf(e ast.Expr) *types.Var {
	if v := t.Effects.Var(unsliced(e)); v != nil && v.Kind() == types.ParamVar {
		return v
	}
	return nil
}

func unsliced(e ast.Expr) ast.Expr {
	if piece, ok := e.(*ast.SliceExpr); ok {
		return piece.X
	}
	return e
}

// copyOfInput advises on a slice that is made for a piece of a parameter.
//
//	f.Data = make([]byte, n); copy(f.Data, b)      f.Data = b[:n:n]
func (t *tuner) copyOfInput(s site) advice {
	target := idiom.Target(s.at)
	if target == nil || t.Effects.Builtin(asExpr(s.Node)) != "make" || t.Graph.Escapes(s.Site.Cell) != model.Yes {
		return advice{}
	}
	next, ok := s.at.Parent().NextSibling()
	if !ok || !is.A[*ast.ExprStmt](next.Node()) || t.Effects.Builtin(next.Node().(*ast.ExprStmt).X) != "copy" {
		return advice{}
	}
	operands, length := next.Node().(*ast.ExprStmt).X.(*ast.CallExpr).Args, s.Node.(*ast.CallExpr).Args[1]
	input := t.inputOf(operands[1])
	// A copy of the whole is made to guard it, and a sum leaves room for more.
	isPiece := t.Effects.Builtin(length) != "len" && !is.A[*ast.BinaryExpr](length)
	if input == nil || !isPiece || !is.Bytes(input.Type()) || !t.Effects.Same(operands[0], target) {
		return advice{}
	}
	return advice{rule: chunkRule, remedy: fmt.Sprintf("cut it from %s with s[:n:n] and copy nothing, if %[1]s is long enough, neither is changed afterwards and it may keep all of %[1]s alive", input.Name())}
}

// readsInput reports whether a struct holds bytes or a reader, itself or in a struct of its own.
func readsInput(t types.Type, depth int) bool {
	base, _ := typed.Pointee(t)
	fields, ok := base.Underlying().(*types.Struct)
	if !ok || depth > 1 {
		return false
	}
	for field := range fields.Fields() {
		ft := field.Type()
		if is.Bytes(ft) || typed.HasMember(ft, "Read") || typed.HasMember(ft, "ReadByte") || readsInput(ft, depth+1) {
			return true
		}
	}
	return false
}

// isCollected reports whether the function puts the object in a slice or a map.
func (t *tuner) isCollected(s site) bool {
	return slices.ContainsFunc(t.uses(s.at), func(u use) bool {
		return u.role == stored && (u.at.ParentEdgeKind() == edge.CallExpr_Args || is.A[*ast.IndexExpr](idiom.Target(u.at)))
	})
}

// isOneOfMany reports whether the types suggest that one owner has many objects of a type.
func (t *tuner) isOneOfMany(object *types.Named) bool {
	many, known := t.many[object]
	if !known {
		many = isLinked(object) || t.isProduct(object) || lists(t.owner.Type(), object, map[types.Type]bool{})
		t.many[object] = many
	}
	return many
}

// isProduct reports whether several unexported methods of the owner return such objects, as those of
// a parser do. Exported ones make one object for each caller.
func (t *tuner) isProduct(object *types.Named) bool {
	const several = 3
	owner, ok := typed.Name(t.owner.Type()).Type().(*types.Named)
	if !ok || owner.Obj() == object.Obj() {
		return false
	}
	count := 0
	for method := range owner.Methods() {
		if results := method.Signature().Results(); !method.Exported() && results.Len() > 0 && refersTo(results.At(0).Type(), object) {
			count++
		}
	}
	return count >= several
}

// isLinked reports whether a struct can point to others of its kind, as the nodes of a tree do.
func isLinked(object *types.Named) bool {
	return !is.BuilderOrBuffer(object) && linksTo(object, object) // a Builder points to itself
}

// linksTo is isLinked for the fields of holder, which is object or a struct that it embeds.
func linksTo(holder types.Type, object *types.Named) bool {
	fields, ok := holder.Underlying().(*types.Struct)
	if !ok {
		return false
	}
	interfaces := 0
	for field := range fields.Fields() {
		slice, isList := field.Type().Underlying().(*types.Slice)
		switch {
		case field.Embedded() && linksTo(field.Type(), object):
			return true
		case isList && refersTo(slice.Elem(), object):
			return true
		case !refersTo(field.Type(), object):
		case is.Interface(field.Type()):
			if name := typed.Name(field.Type()); name != nil && name.Pkg() == object.Obj().Pkg() {
				interfaces++
			}
		default:
			return true
		}
	}
	// A single one makes a wrapper, such as a reader around another, unless it is in what all nodes embed.
	return interfaces > 1 || interfaces == 1 && holder != object
}

// lists reports whether a value of type from leads to a slice or a map of such objects.
func lists(from types.Type, object *types.Named, seen map[types.Type]bool) bool {
	if seen[from] || len(seen) > mostUses {
		return false
	}
	seen[from] = true
	switch from := from.Underlying().(type) {
	case *types.Pointer:
		return lists(from.Elem(), object, seen)
	case *types.Slice:
		return refersTo(from.Elem(), object) || lists(from.Elem(), object, seen)
	case *types.Map:
		return refersTo(from.Elem(), object) || lists(from.Elem(), object, seen)
	case *types.Struct:
		for field := range from.Fields() {
			if field.Pkg() == object.Obj().Pkg() && lists(field.Type(), object, seen) {
				return true
			}
		}
	}
	return false
}

// refersTo reports whether ref is a pointer to object, or an interface that is meant for it.
func refersTo(ref types.Type, object *types.Named) bool {
	if base, isPointer := typed.Pointee(ref); isPointer {
		return typed.Name(base) == object.Obj()
	}
	return isFamily(ref) && !is.Generic(object) && (types.Identical(ref, object) || types.AssignableTo(types.NewPointer(object), ref))
}

// isFamily reports whether t is an interface that only some types implement, other than error.
func isFamily(t types.Type) bool {
	return is.Interface(t) && t.Underlying().(*types.Interface).NumMethods() > 0 && !isError(t)
}
