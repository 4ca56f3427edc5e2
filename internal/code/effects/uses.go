package effects

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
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
	if v, isVar := obj.(*types.Var); is.Global(obj) || is.A[*types.Func](obj) || isVar && v.IsField() {
		x.survey.Everything()
	}
	return x.object(obj).uses
}

// UsesIn returns the mentions of obj within n.
func (x *Index) UsesIn(obj types.Object, n ast.Node) []Use {
	return x.UsesBetween(obj, n.Pos(), n.End())
}

// UsesBetween returns the mentions of obj that start at or after pos and before end.
func (x *Index) UsesBetween(obj types.Object, pos, end token.Pos) []Use {
	uses := x.object(obj).uses
	from := func(pos token.Pos) int {
		return sort.Search(len(uses), func(i int) bool { return uses[i].Ident.Node().Pos() >= pos })
	}
	return uses[from(pos):from(max(pos, end))]
}

// Access returns all the ways in which the package uses v.
// A package-level variable always counts as read, and its uses in tests are left to MentionedElsewhere.
func (x *Index) Access(v *types.Var) Access {
	if v.IsField() {
		x.survey.Everything()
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
	for obj, o := range x.objects() {
		for way, name := range changes {
			if !o.access.Has(way) || !is.Global(obj) {
				continue
			}
			for _, use := range o.uses {
				if use.Access.Has(way) {
					note(use.Ident.Node().Pos(), name+x.survey.Key(obj), "")
				}
			}
		}
	}
}

// AccessIn returns all the ways in which n uses v.
func (x *Index) AccessIn(v *types.Var, n ast.Node) Access {
	var access Access
	for _, use := range x.UsesIn(v, n) {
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

var unused object

func (x *Index) object(obj types.Object) *object { return cmp.Or(x.objects()[obj], &unused) }

func (x *Index) indexObjects() map[types.Object]*object {
	objects := make(map[types.Object]*object, len(x.info.Defs))
	entry := func(obj types.Object) *object {
		o := objects[obj]
		if o == nil {
			o = new(object)
			objects[obj] = o
		}
		return o
	}
	// Files are parsed concurrently, so their order is not that of their positions.
	files := slices.SortedFunc(x.root.Children(), func(a, b inspector.Cursor) int {
		return cmp.Compare(a.Node().Pos(), b.Node().Pos())
	})
	for _, file := range files {
		var closures []ast.Node // around the current identifier
		for c := range file.Preorder((*ast.Ident)(nil), (*ast.FuncLit)(nil), (*ast.BlockStmt)(nil)) {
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
	}
	return objects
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
