package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
)

// A function indexes a top-level declaration once for all its fixes.
type function struct {
	idents   []*ast.Ident // in source order
	reads    map[*types.Var][]token.Pos
	gotos    [][2]token.Pos                   // from the lower position to the higher
	imports  map[*ast.ImportSpec][]*ast.Ident // its uses of each; built on first use
	taken    names
	margins  map[ast.Node]*margin    // of itself and of the closures in it
	meanings map[string]types.Object // nil for a name that has several
}

func (s *Source) function(c inspector.Cursor) *function {
	c = topLevel(c)
	if fn, ok := s.funcs[c.Node()]; ok {
		return fn
	}
	fn := &function{reads: map[*types.Var][]token.Pos{}, taken: names{}, meanings: map[string]types.Object{}, margins: map[ast.Node]*margin{}}
	for c := range c.Preorder((*ast.Ident)(nil)) {
		id := c.Node().(*ast.Ident)
		fn.idents = append(fn.idents, id)
		if c.ParentEdgeKind() != edge.SelectorExpr_Sel {
			obj := s.pass.TypesInfo.ObjectOf(id)
			if earlier, seen := fn.meanings[id.Name]; seen && earlier != obj {
				obj = nil
			}
			fn.taken[id.Name], fn.meanings[id.Name] = 1, obj
		}
		switch obj := s.pass.TypesInfo.Uses[id].(type) {
		case *types.Var:
			if c.ParentEdgeKind() != edge.AssignStmt_Lhs {
				fn.reads[obj] = append(fn.reads[obj], id.Pos())
			}
		case *types.Label:
			if branch, ok := c.Parent().Node().(*ast.BranchStmt); ok && branch.Tok == token.GOTO {
				fn.gotos = append(fn.gotos, [2]token.Pos{min(id.Pos(), obj.Pos()), max(id.Pos(), obj.Pos())})
			}
		}
	}
	s.funcs[c.Node()] = fn
	return fn
}

// jumpsOver reports whether a goto passes the statement at c or leads to it. A statement put next to it might be
// skipped, and a declaration would not compile.
func (fn *function) jumpsOver(c inspector.Cursor) bool {
	stmt := withLabels(c).Node()
	return slices.ContainsFunc(fn.gotos, func(span [2]token.Pos) bool {
		within := stmt.Pos() < span[0] && span[1] < stmt.End()
		return !within && span[0] < stmt.End() && stmt.Pos() <= span[1]
	})
}

// Fresh returns a name for a new variable: the first candidate that is free, or else the first with
// a number. No other fix of this Source gets the same name in the same function.
func (f *Fix) Fresh(candidates ...string) string {
	return pick(candidates, f.src.function(f.at).taken, func(name string) bool { return f.lookup(name) == nil })
}

// names holds the names in use, each with the last number that was put after it.
type names map[string]int

func pick(candidates []string, taken names, suits func(string) bool) string {
	free := func(name string) bool { return taken[name] == 0 && !token.IsKeyword(name) && suits(name) }
	name := ""
	if i := slices.IndexFunc(candidates, free); i >= 0 {
		name = candidates[i]
	}
	for base := candidates[0]; name == "" || !free(name); {
		taken[base] = max(taken[base], 1) + 1
		name = base + strconv.Itoa(taken[base])
	}
	taken[name] = 1
	return name
}

// lookup returns what name means at f.at.
func (f *Fix) lookup(name string) types.Object {
	scopes := f.src.pass.TypesInfo.Scopes
	pos := f.at.Node().Pos()
	for c := range f.at.Enclosing() {
		n := c.Node()
		switch fn := n.(type) {
		case *ast.FuncDecl:
			n = fn.Type
		case *ast.FuncLit:
			n = fn.Type
		}
		if scope := scopes[n]; scope != nil {
			_, obj := scope.LookupParent(name, pos)
			if fn, ok := obj.(*types.Func); ok {
				f.src.survey.Depend(pos, fn) // removing it frees the name
			}
			return obj
		}
	}
	return nil
}

// Sees reports whether the name of obj means obj where the fix resolves names, in every build.
func (f *Fix) Sees(obj types.Object) bool {
	isBuiltin := obj.Parent() == types.Universe
	return f.lookup(obj.Name()) == obj && !(isBuiltin && f.src.effects.DeclaredElsewhere(obj.Name()))
}

// Builtin returns name, such as "len" or "string", and refuses the fix if it is redeclared.
func (f *Fix) Builtin(name string) string {
	if !f.Sees(types.Universe.Lookup(name)) {
		f.Refuse()
	}
	f.outer = append(f.outer, name)
	return name
}

// Type spells t, importing what it needs. It refuses the fix if t cannot be written here.
func (f *Fix) Type(t types.Type) string {
	t = types.Default(t)
	if !f.spellable(t) {
		f.Refuse()
	}
	return types.TypeString(t, func(pkg *types.Package) string { return f.qualifier(pkg.Path(), pkg.Name()) })
}

func (f *Fix) spellable(t types.Type) bool {
	switch t := t.(type) {
	case *types.Basic:
		isPredeclared := t.Kind() != types.Invalid && t.Kind() != types.UnsafePointer && t.Info()&types.IsUntyped == 0
		return isPredeclared && f.Sees(types.Universe.Lookup(t.Name()))
	case *types.TypeParam:
		return f.Sees(t.Obj())
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		return f.nameable(t.Obj()) && all(t.TypeArgs().Types(), f.spellable)
	case *types.Array:
		return f.src.effects.HasPortableLength(t, f.at) && f.spellable(t.Elem())
	case *types.Map:
		return f.spellable(t.Key()) && f.spellable(t.Elem())
	case interface{ Elem() types.Type }:
		return f.spellable(t.Elem())
	case *types.Signature:
		spellable := func(v *types.Var) bool { return f.spellable(v.Type()) }
		return all(t.Params().Variables(), spellable) && all(t.Results().Variables(), spellable)
	case *types.Struct:
		return all(t.Fields(), func(v *types.Var) bool {
			return (v.Exported() || v.Pkg() == f.src.pass.Pkg) && f.spellable(v.Type())
		})
	case *types.Interface:
		return t.Empty() && (t.String() != "any" || f.nameable(types.Universe.Lookup("any")))
	}
	return false
}

func (f *Fix) nameable(obj types.Object) bool {
	if obj.Pkg() == nil && obj.Name() == "any" {
		f.Require("go1.18")
	}
	if obj.Pkg() == nil || obj.Pkg() == f.src.pass.Pkg {
		return f.Sees(obj)
	}
	if f.qualifier(obj.Pkg().Path(), obj.Pkg().Name()) == "" && !f.Sees(obj) {
		return false // imported with a dot, and shadowed
	}
	// A package that this one does not import may be internal, or missing from go.mod.
	return obj.Exported() && is.Global(obj) && slices.Contains(f.src.pass.Pkg.Imports(), obj.Pkg())
}

func all[T any](seq func(func(T) bool), holds func(T) bool) bool {
	for v := range seq {
		if !holds(v) {
			return false
		}
	}
	return true
}

// SeesAll reports whether every name in e means the same where the fix resolves names.
func (f *Fix) SeesAll(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		id, _ := n.(*ast.Ident)
		obj := f.src.pass.TypesInfo.Uses[id]
		if obj == nil || obj.Parent() == nil {
			continue // a field or a method
		}
		if isQualified := obj.Pkg() != nil && obj.Pkg() != f.src.pass.Pkg; !isQualified && !f.Sees(obj) {
			return false
		}
	}
	return true
}
