package effects

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"math"
	"slices"
	"sort"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
)

// A Use is one mention of an object. A return statement mentions no named result.
type Use struct {
	Ident  inspector.Cursor
	Part   inspector.Cursor // the widest expression within the variable's storage: v, (v), v.f, v.a[i]
	Access Access           // of Part
}

// Whole reports whether the use concerns all of the variable, not a field or an element.
func (u Use) Whole() bool {
	e := ast.Unparen(u.Part.Node().(ast.Expr))
	selector, qualified := e.(*ast.SelectorExpr)
	return e == u.Ident.Node() || qualified && selector.Sel == u.Ident.Node()
}

// Counts reports whether the compiler takes the variable for used here, as it does not for v = x.
func (u Use) Counts() bool { return u.Access.Has(Read|Addressed) || !u.Whole() }

type object struct {
	def      inspector.Cursor
	declared bool
	uses     []Use // by position
	access   Access
}

// Uses returns the mentions of obj in the package by position, without its declaration. For a
// field or method of a generic type, obj is the origin. The caller must not change the result.
func (x *Index) Uses(obj types.Object) []Use {
	if x.isLocal(obj) {
		return x.object(obj).uses
	}
	x.survey.Everything()
	return x.UsesBetween(obj, token.NoPos, math.MaxInt)
}

// isLocal reports whether only the declaration that holds obj can mention it.
func (x *Index) isLocal(obj types.Object) bool {
	switch obj := obj.(type) {
	case *types.Func, *types.PkgName:
		return false
	case *types.Var:
		if obj.IsField() {
			return false
		}
	}
	return !is.Global(obj)
}

// UsesIn returns the mentions of obj within n.
func (x *Index) UsesIn(obj types.Object, n ast.Node) []Use {
	return x.UsesBetween(obj, n.Pos(), n.End())
}

// UsesBetween returns the mentions of obj that start at or after pos and before end.
func (x *Index) UsesBetween(obj types.Object, pos, end token.Pos) (between []Use) {
	for _, decl := range x.declsFrom(pos) {
		if decl.Node().Pos() >= end {
			break
		}
		uses := x.objectIn(decl, obj).uses
		from := func(pos token.Pos) int {
			return sort.Search(len(uses), func(i int) bool { return uses[i].Ident.Node().Pos() >= pos })
		}
		if uses = slices.Clip(uses[from(pos):from(max(pos, end))]); between == nil {
			between = uses
		} else {
			between = append(between, uses...)
		}
	}
	return between
}

// Access returns all the ways in which the package uses v.
// A package-level variable always counts as read, and its uses in tests are left to MentionedElsewhere.
func (x *Index) Access(v *types.Var) Access {
	if v.IsField() {
		return accessOf(x.Uses(v))
	}
	if !is.Global(v) {
		return x.object(v).access
	}
	access := Read
	for way, name := range changes {
		if x.changes.Has(name + x.survey.Key(v)) {
			access |= way
		}
	}
	return access
}

var changes = map[Access]string{Written: "written ", Addressed: "addressed "}

func (x *Index) noteChanges(note survey.Noter) {
	for id := range x.survey.Nodes(x.root, (*ast.Ident)(nil)) {
		v, ok := x.info.Uses[id.Node().(*ast.Ident)].(*types.Var)
		if !ok || !is.Global(v) {
			continue
		}
		access := x.classify(id, v, nil).Access
		for way, name := range changes {
			if access.Has(way) {
				note(id.Node().Pos(), name+x.survey.Key(v), "")
			}
		}
	}
}

// AccessIn returns all the ways in which n uses v.
func (x *Index) AccessIn(v *types.Var, n ast.Node) Access { return accessOf(x.UsesIn(v, n)) }

func accessOf(uses []Use) (access Access) {
	for _, use := range uses {
		access |= use.Access
	}
	return access
}

// Def returns the identifier that declares obj, if it is in the package.
func (x *Index) Def(obj types.Object) (inspector.Cursor, bool) {
	o := x.object(obj)
	return o.def, o.declared
}

// Private reports whether the local variable v changes only by assignments that name it, in the order
// of the source. A func literal may wait while its function assigns v, and the other way round.
func (x *Index) Private(v *types.Var) bool {
	access := x.object(v).access
	changes := access.Has(Written) || v.Kind() == types.ResultVar
	return !is.Global(v) && !access.Has(Addressed) && !(changes && access.Has(Detached))
}

// CanAddress reports whether a fix may take the address of e. A closure holds a copy of a small variable
// that does not change, but would then have to share it, on the heap.
func (x *Index) CanAddress(e ast.Expr) bool {
	at, _ := x.locationOf(e)
	if !x.info.Types[e].Addressable() || !is.Local(at.root) {
		return x.info.Types[e].Addressable()
	}
	access := x.Access(at.root)
	isShared := func(use Use) bool { return use.Access.Has(Captured) && use.Access.Has(Written) }
	return !access.Has(Captured) || access.Has(Addressed) || slices.ContainsFunc(x.Uses(at.root), isShared)
}

// Fixed reports whether v keeps the value that its declaration gave it.
func (x *Index) Fixed(v *types.Var) bool {
	return v.Kind() != types.ResultVar && !x.Access(v).Has(Written|Addressed) && !x.sharedWithOthers(v)
}

// Initializer returns the expression that the declaration of v gives it. It fails for a parameter,
// a range variable and one of several results of a call. For "var v T" it returns nil and true.
func (x *Index) Initializer(v *types.Var) (ast.Expr, bool) {
	def, ok := x.Def(v)
	if !ok {
		return nil, false
	}
	_, i := def.ParentEdge()
	switch decl := def.Parent().Node().(type) {
	case *ast.AssignStmt:
		if len(decl.Lhs) == len(decl.Rhs) {
			return decl.Rhs[i], true
		}
	case *ast.ValueSpec:
		if len(decl.Names) == len(decl.Values) {
			return decl.Values[i], true
		}
		return nil, len(decl.Values) == 0
	}
	return nil, false
}

// object returns what the declaration of obj does with it.
func (x *Index) object(obj types.Object) *object {
	if obj == nil || obj == (*types.Var)(nil) || obj.Pkg() != x.pkg {
		return &unused
	}
	if decls := x.declsFrom(obj.Pos()); len(decls) > 0 {
		return x.objectIn(decls[0], obj)
	}
	return &unused
}

var unused object

// objects are those that one top-level declaration mentions or declares.
type objects map[types.Object]*object

func (x *Index) objectIn(decl inspector.Cursor, obj types.Object) *object {
	all := x.objects.Get(decl.Node(), func() *objects { return new(x.indexObjects(decl)) })
	return cmp.Or((*all)[obj], &unused)
}

// declsFrom returns the top-level declarations that end after pos.
func (x *Index) declsFrom(pos token.Pos) []inspector.Cursor {
	decls := x.decls()
	return decls[sort.Search(len(decls), func(i int) bool { return decls[i].Node().End() > pos }):]
}

func (x *Index) sortDecls() (decls []inspector.Cursor) {
	for file := range x.root.Children() {
		for c := range file.Children() {
			if c.ParentEdgeKind() == edge.File_Decls {
				decls = append(decls, c)
			}
		}
	}
	// Files are parsed concurrently, so their order is not that of their positions.
	slices.SortFunc(decls, func(a, b inspector.Cursor) int { return cmp.Compare(a.Node().Pos(), b.Node().Pos()) })
	return decls
}

func (x *Index) indexObjects(decl inspector.Cursor) objects {
	all := objects{}
	entry := func(obj types.Object) *object {
		if all[obj] == nil {
			all[obj] = new(object)
		}
		return all[obj]
	}
	var closures []ast.Node // around the current identifier
	for c := range decl.Preorder((*ast.Ident)(nil), (*ast.FuncLit)(nil), (*ast.BlockStmt)(nil)) {
		for len(closures) > 0 && closures[len(closures)-1].End() <= c.Node().Pos() {
			closures = closures[:len(closures)-1]
		}
		id, ok := c.Node().(*ast.Ident)
		if !ok {
			if is.A[*ast.FuncLit](c.Node()) {
				closures = append(closures, c.Node())
			} else if is.RangeOverFunc(x.info, c.Parent().Node()) {
				closures = append(closures, c.Parent().Node())
			}
		} else if obj := x.info.Uses[id]; obj != nil {
			x.add(entry(origin(obj)), x.classify(c, obj, closures))
		} else if obj := x.info.Defs[id]; obj != nil {
			o := entry(obj)
			o.def, o.declared = c, true
		}
	}
	return all
}

func (x *Index) add(o *object, use Use) {
	o.uses = append(o.uses, use)
	o.access |= use.Access
	if use.Access.Has(Detached) && o.declared && x.isSharedByIterations(o.def) {
		o.access |= Written // the literal may see it change
	}
}

// isSharedByIterations reports whether def declares a range variable of a Go before 1.22.
func (x *Index) isSharedByIterations(def inspector.Cursor) bool {
	if is.A[*ast.RangeStmt](def.Parent().Node()) {
		for file := range def.Enclosing((*ast.File)(nil)) {
			return !is.AtLeast(x.info.FileVersions[file.Node().(*ast.File)], "go1.22")
		}
	}
	return false
}

func origin(obj types.Object) types.Object {
	switch obj := obj.(type) {
	case *types.Var:
		return obj.Origin()
	case *types.Func:
		return obj.Origin()
	}
	return obj
}

func (x *Index) classify(id inspector.Cursor, obj types.Object, closures []ast.Node) Use {
	use := Use{Ident: id, Part: id, Access: Read}
	if id.ParentEdgeKind() == edge.SelectorExpr_Sel {
		use.Part = id.Parent()
	}
	v, ok := obj.(*types.Var)
	if !ok {
		return use
	}
	use.Part, use.Access = x.AccessAt(use.Part)
	for _, closure := range slices.Backward(closures) {
		if !is.Local(v) || v.Pos() >= closure.Pos() {
			break
		}
		if use.Access |= Captured; is.A[*ast.FuncLit](closure) {
			use.Access |= Detached
			break
		}
	}
	return use
}
