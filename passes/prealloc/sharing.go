package prealloc

import (
	"go/ast"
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

// Spare capacity shows in three ways. Code can ask for it. Two references to one array can both be
// appended to, and then write the same element. And an append that no longer moves a slice lets an
// older reference see later stores. This file rules those out for a whole package. Once a slice has
// left its variable it is not followed: any slice of the same elements may be that one.

// hidesCapacity reports whether the package behaves the same whatever the capacity of t, which has the given mentions.
func (c *checker) hidesCapacity(t target, all []mention) bool {
	holder, decl := idiom.Holder(c.TypesInfo, t.expr), c.Paths.Decl(t.expr.Pos())
	if function, ok := decl.(*ast.FuncDecl); !ok || c.Effects.NameUsedInOtherBuild(function.Name.Name) {
		return false
	}
	if !c.startsOwn(t.root) && !c.isBehindPointer(t) {
		return false // it is a copy of what other code holds
	}
	s, slice := c.sharing(), c.TypesInfo.TypeOf(t.expr)
	if !holder.IsField() {
		lives := c.lives(t)
		if len(lives) != 1 || lives[0].dependsOnCapacity() || has(all, sets) {
			return false
		}
		return !has(all, returns, shares) && t.root.Kind() == types.LocalVar || !s.may(extended, slice)
	}
	if holder.Pkg() != c.Pkg || s.copied[holder] || c.Effects.NameUsedInOtherBuild(holder.Name()) {
		return false
	}
	isShared := holder.Exported() || s.passed[holder] || slices.ContainsFunc(c.Effects.Uses(holder), c.mayShare)
	return !isShared || !s.may(extended|overwritten, slice)
}

// mayShare reports whether a use of a field can tell its capacity, or leave a second reference to its
// elements while they change.
func (c *checker) mayShare(use effects.Use) bool {
	at := use.Ident.Parent()
	if use.Ident.ParentEdgeKind() == edge.KeyValueExpr_Key || is.TestFile(c.Fset, at.Node().Pos()) {
		return false
	}
	changesIn := func(n ast.Node) bool { return len(c.Effects.Writers(n, c.Effects.Elements(at.Node().(ast.Expr)))) > 0 }
	switch parent := at.Parent().Node().(type) {
	case *ast.RangeStmt:
		return !is.Blank(parent.Value) && changesIn(parent.Body)
	case *ast.SliceExpr:
		if c.isAssignedBack(at.Parent(), parent.X) {
			return !c.withinLength(parent)
		}
	case *ast.CallExpr:
		if c.Effects.Builtin(parent) == "" && !c.reorders(at.Parent()) && changesIn(parent) {
			return true
		}
	}
	return c.classify(at, true, false).role > testsNil
}

// isAssignedBack reports whether the value at is assigned to e.
func (c *checker) isAssignedBack(at inspector.Cursor, e ast.Expr) bool {
	kind, i := at.ParentEdge()
	return kind == edge.AssignStmt_Rhs && c.Effects.Same(at.Parent().Node().(*ast.AssignStmt).Lhs[i], e)
}

// A treatment is a set of things that code does to slices.
type treatment uint8

const (
	extended    treatment = 1 << iota // measured by cap, perhaps sliced past their length, or appended to by code that may not be its only holder
	overwritten                       // changed within its length, or shortened and so refilled
)

// A sharing is what a package does to its slices.
type sharing struct {
	*checker
	byElement typeutil.Map // of treatments
	generic   treatment    // applies to any element

	copied map[*types.Var]bool // fields of structs that may be copied and then changed
	passed map[*types.Var]bool // fields of structs that are copied to be read

	appendedTo map[*types.Var]bool // variables and fields v with a v = append(v, ...)
	aliasing   map[*types.Var]bool // those that are given a slice that something else may hold
}

func (s *sharing) may(ways treatment, slice types.Type) bool {
	element := typed.Core(slice).(*types.Slice).Elem()
	known, _ := s.byElement.At(element).(treatment)
	// Too many libraries append to the bytes that they are given, and a type parameter may be any element.
	return is.Kind(element, types.Byte) || is.Generic(element) || (known|s.generic)&ways != 0
}

// sharing surveys the package when it is first asked to.
func (c *checker) sharing() *sharing {
	if c.shared != nil {
		return c.shared
	}
	c.Survey.Everything()
	s := &sharing{checker: c, copied: map[*types.Var]bool{}, passed: map[*types.Var]bool{}, appendedTo: map[*types.Var]bool{}, aliasing: map[*types.Var]bool{}}
	for file := range c.Inspector.Root().Children() {
		if is.TestFile(c.Fset, file.Node().Pos()) {
			continue // tests never change what is found in other files
		}
		for at := range file.Preorder() {
			e, ok := at.Node().(ast.Expr)
			if !ok {
				continue
			}
			s.noteExported(e)
			s.noteTypeArguments(e)
			s.noteUnseenValue(at)
			if tv := c.TypesInfo.Types[e]; tv.IsValue() {
				s.noteCopy(at, tv.Type)
				if slice, ok := typed.Core(tv.Type).(*types.Slice); ok {
					s.noteUse(at, slice)
				}
			}
		}
	}
	for v := range s.appendedTo {
		if s.aliasing[v] {
			s.note(extended, typed.Core(v.Type()).(*types.Slice))
		}
	}
	c.shared = s
	return s
}

func (s *sharing) note(ways treatment, slice *types.Slice) {
	if is.Generic(slice.Elem()) {
		s.generic |= ways
		return
	}
	known, _ := s.byElement.At(slice.Elem()).(treatment)
	s.byElement.Set(slice.Elem(), known|ways)
}

// noteUse notes what becomes of the slice at.
func (s *sharing) noteUse(at inspector.Cursor, slice *types.Slice) {
	e := at.Node().(ast.Expr)
	switch parent := at.Parent().Node().(type) {
	case *ast.IndexExpr:
		if _, access := s.Effects.AccessAt(at.Parent()); access.Has(effects.Written | effects.Addressed) {
			s.note(overwritten, slice)
		}
	case *ast.SliceExpr:
		if parent.High != nil && s.isAssignedBack(at.Parent(), e) {
			s.note(overwritten, slice)
		}
		if !s.withinLength(parent) {
			s.note(extended, slice)
		}
	case *ast.UnaryExpr:
		s.note(extended|overwritten, slice)
	case *ast.CallExpr:
		if s.Effects.Builtin(parent) != "append" || parent.Args[0] != e {
			s.note(s.treatmentBy(at, parent), slice)
		} else if v := s.owner(e); v != nil && s.isAssignedBack(at.Parent(), e) {
			s.appendedTo[v] = true
		} else if !s.isNew(e) {
			s.note(extended, slice)
		}
	}
	if holder := s.holderGiven(at); holder != nil && !s.isNew(e) && !s.isDerived(at) {
		s.aliasing[holder] = true
	}
}

// noteUnseenValue notes the holder at if it is given a value that has no expression: one of several
// results, or an element in a range clause.
func (s *sharing) noteUnseenValue(at inspector.Cursor) {
	assign, _ := at.Parent().Node().(*ast.AssignStmt)
	isOneOfSeveral := at.ParentEdgeKind() == edge.AssignStmt_Lhs && len(assign.Lhs) > len(assign.Rhs)
	if isOneOfSeveral || at.ParentEdgeKind() == edge.RangeStmt_Value {
		s.aliasing[s.holderNamed(at.Node().(ast.Expr))] = true
	}
}

// treatmentBy returns what call, which is no append to it, does to its argument at.
func (s *sharing) treatmentBy(at inspector.Cursor, call *ast.CallExpr) treatment {
	switch builtin := s.Effects.Builtin(call); {
	case builtin == "cap":
		return extended
	case builtin == "clear", builtin == "copy" && call.Args[0] == at.Node():
		return overwritten
	case builtin != "":
		return 0
	case s.TypesInfo.Types[call.Fun].IsType():
		if is.A[*types.Slice](s.Effects.Core(call)) {
			return 0
		}
		return overwritten // through a pointer to an array, or an interface
	}
	_, i := at.ParentEdge()
	fn := typed.Callee(s.TypesInfo, call)
	isInSight := fn != nil && fn.Pkg() == s.Pkg && !is.Interface(typed.Parameter(s.TypesInfo, call, i))
	if isInSight || fn != nil && is.From("fmt", fn) || s.Effects.Borrowed(at) {
		return 0
	}
	for result := range s.Effects.Core(call.Fun).(*types.Signature).Results().Variables() {
		if types.Identical(typed.Core(result.Type()), s.Effects.Core(at.Node().(ast.Expr))) && typed.CalleeIn(s.TypesInfo, call, "slices") != "Clone" {
			return extended | overwritten // as slices.Insert does
		}
	}
	return overwritten
}

// owner returns the field that e selects, or the variable that it names. It is nil for a parameter
// and its like, which have their value from elsewhere.
func (s *sharing) owner(e ast.Expr) *types.Var {
	v, _ := typed.Object(s.TypesInfo, e).(*types.Var)
	if v == nil || !v.IsField() && !s.startsOwn(v) {
		return nil
	}
	return v.Origin()
}

// startsOwn reports whether the declaration of v shows its first value.
func (c *checker) startsOwn(v *types.Var) bool {
	_, declared := c.Effects.Initializer(v)
	return declared || v.Kind() == types.ResultVar
}

// holderGiven returns the variable or field that gets the value at, or nil.
func (s *sharing) holderGiven(at inspector.Cursor) *types.Var {
	switch kind, i := at.ParentEdge(); kind {
	case edge.AssignStmt_Rhs:
		return s.holderNamed(at.Parent().Node().(*ast.AssignStmt).Lhs[i])
	case edge.ValueSpec_Values:
		return s.holderNamed(at.Parent().Node().(*ast.ValueSpec).Names[i])
	case edge.KeyValueExpr_Value:
		return s.holderNamed(at.Parent().Node().(*ast.KeyValueExpr).Key)
	case edge.CompositeLit_Elts:
		literal, _ := typed.Pointee(s.TypesInfo.TypeOf(at.Parent().Node().(ast.Expr)))
		if fields, ok := typed.Core(literal).(*types.Struct); ok {
			return fields.Field(i).Origin()
		}
	}
	return nil
}

func (s *sharing) holderNamed(e ast.Expr) *types.Var {
	if id, ok := e.(*ast.Ident); ok {
		if v, ok := s.TypesInfo.Defs[id].(*types.Var); ok {
			return v
		}
	}
	if v, ok := typed.Object(s.TypesInfo, e).(*types.Var); ok {
		return v.Origin()
	}
	return nil
}

// isNew reports whether nothing else refers to the spare capacity of e.
func (s *sharing) isNew(e ast.Expr) bool {
	if operand, ok := typed.Converted(s.TypesInfo, e); ok {
		return !is.A[*types.Slice](s.Effects.Core(operand)) || s.isNew(operand)
	}
	if call, ok := e.(*ast.CallExpr); ok && s.Effects.Builtin(call) == "append" {
		return s.isNew(call.Args[0])
	}
	isMade := s.Effects.Builtin(e) == "make" || typed.CalleeIn(s.TypesInfo, e, "slices") == "Clone"
	return isMade || is.A[*ast.CompositeLit](e) || s.TypesInfo.Types[e].IsNil()
}

// isDerived reports whether the value at is a part or an extension of what it is assigned to.
func (s *sharing) isDerived(at inspector.Cursor) bool {
	switch e := at.Node().(type) {
	case *ast.SliceExpr:
		return s.isAssignedBack(at, e.X)
	case *ast.CallExpr:
		return s.Effects.Builtin(e) == "append" && s.isAssignedBack(at, e.Args[0])
	}
	return false
}

// noteCopy notes the slice fields that are copied with the value at, of type t.
func (s *sharing) noteCopy(at inspector.Cursor, t types.Type) {
	switch container := typed.Core(t).(type) {
	case *types.Pointer:
		if operand, ok := typed.Converted(s.TypesInfo, at.Node()); ok && !s.TypesInfo.Types[operand].IsNil() {
			original, _ := typed.Pointee(s.TypesInfo.TypeOf(operand))
			markFields(s.copied, original) // they get other names
			markFields(s.copied, container.Elem())
		}
		if s.mayBeReflected(at) {
			markFields(s.copied, container.Elem())
		}
		return
	case *types.Array:
	case interface{ Elem() types.Type }:
		markFields(s.copied, container.Elem()) // append, copy and many others copy its elements
		return
	}
	e := at.Node().(ast.Expr)
	if !is.Struct(t) && !is.Array(t) || is.A[*ast.CompositeLit](e) || is.A[*ast.CallExpr](e) && !s.TypesInfo.Types[e.(*ast.CallExpr).Fun].IsType() {
		return
	}
	part, access := s.Effects.AccessAt(at)
	v := s.Effects.Var(e)
	switch {
	case access.Has(effects.Written | effects.Addressed):
		if v != nil && !s.startsOwn(v) {
			markFields(s.copied, t) // a parameter, or its like, that changes
		}
	case part != at, at.ParentEdgeKind() == edge.ReturnStmt_Results && s.endsWithFunction(v):
		// Only a part is read, or the original ends here.
	case at.ParentEdgeKind() == edge.SelectorExpr_X, at.ParentEdgeKind() == edge.CallExpr_Args && typed.Callee(s.TypesInfo, at.Parent().Node()) != nil:
		markFields(s.passed, t)
	default:
		markFields(s.copied, t)
	}
}

// mayBeReflected reports whether the value at is passed as an interface, in a package that can copy by reflection.
func (s *sharing) mayBeReflected(at inspector.Cursor) bool {
	kind, i := at.ParentEdge()
	if kind != edge.CallExpr_Args {
		return false
	}
	parameter := typed.Parameter(s.TypesInfo, at.Parent().Node().(*ast.CallExpr), i)
	isReflect := func(pkg *types.Package) bool { return pkg.Path() == "reflect" }
	return parameter != nil && is.Interface(parameter) && slices.ContainsFunc(s.Pkg.Imports(), isReflect)
}

// endsWithFunction reports whether v, which may be nil, is no copy and is gone once its function returns.
func (s *sharing) endsWithFunction(v *types.Var) bool {
	return is.Local(v) && s.startsOwn(v) && s.Model.VarEscapes(v) == model.No && !s.Effects.Access(v).Has(effects.Captured)
}

// noteTypeArguments takes generic code to copy the values of its type arguments.
func (s *sharing) noteTypeArguments(e ast.Expr) {
	if id, ok := e.(*ast.Ident); ok {
		for t := range s.TypesInfo.Instances[id].TypeArgs.Types() {
			markFields(s.copied, t)
		}
	}
}

// markFields adds the fields that a value of type t holds, at any depth.
func markFields(set map[*types.Var]bool, t types.Type) {
	switch t := t.Underlying().(type) {
	case *types.Array:
		markFields(set, t.Elem())
	case *types.Struct:
		for field := range t.Fields() {
			if set[field] {
				return // and so are the others
			}
			set[field], set[field.Origin()] = true, true
			markFields(set, field.Type())
		}
	}
}
