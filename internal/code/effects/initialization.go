package effects

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
)

// In the table of users, an initializer stands for a package-level variable whose value or effects
// depend on when it is initialized.
const (
	initializer = ""
	receiverOf  = "receiver of "
)

// ReachedByInitializer reports whether the initializer of a package-level variable may lead to obj.
// If so, obj must refer to the same variables as before. Go orders the initializers by such
// references, and does not see those behind an interface, where a new variable might still be unset.
func (x *Index) ReachedByInitializer(obj types.Object) bool {
	users, seen := x.users.For(obj.Pos()), map[string]bool{}
	for work := []string{x.survey.Key(obj)}; len(work) > 0; work = work[1:] {
		key := work[0]
		if seen[key] {
			continue
		}
		seen[key] = true
		// What another build does with a name is not known.
		if name := key[strings.LastIndexAny(key, ". ")+1:]; key == initializer || x.NameUsedInOtherBuild(name) {
			return true
		}
		// Whoever has a value of a type may call any of its methods.
		work = append(append(work, users.Values(key)...), users.Values(receiverOf+key)...)
	}
	return false
}

// noteUsers notes who mentions each function, variable and type of the package, and whose each method is.
func (x *Index) noteUsers(note survey.Noter) {
	kinds := []ast.Node{(*ast.FuncDecl)(nil), (*ast.ValueSpec)(nil), (*ast.TypeSpec)(nil)}
	x.root.Inspect(kinds, func(decl inspector.Cursor) bool {
		if pos := decl.Node().Pos(); x.survey.Covers(pos) {
			users, seen := x.declaredBy(decl.Node(), note), map[types.Object]bool{}
			for id := range decl.Preorder((*ast.Ident)(nil)) {
				if obj := x.leadsTo(id.Node().(*ast.Ident)); obj != nil && !seen[obj] {
					seen[obj] = true
					for _, user := range users {
						note(pos, x.survey.Key(origin(obj)), user)
					}
				}
			}
		}
		return false
	})
}

// leadsTo returns the function, variable or type of the package that id names, or nil. A constant
// stands for its type, whose methods it brings along.
func (x *Index) leadsTo(id *ast.Ident) types.Object {
	obj := x.info.Uses[id]
	if constant, ok := x.info.ObjectOf(id).(*types.Const); ok { // its own declaration need not name the type
		name := typed.Name(constant.Type())
		if name == nil {
			return nil
		}
		obj = name
	}
	if obj != nil && obj.Pkg() == x.pkg && (is.Global(obj) || is.A[*types.Func](obj)) {
		return obj
	}
	return nil
}

// declaredBy returns the keys of what decl declares.
func (x *Index) declaredBy(decl ast.Node, note survey.Noter) (keys []string) {
	var names []*ast.Ident
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		names = append(names, decl.Name)
		if fn := x.info.Defs[decl.Name].(*types.Func); decl.Recv != nil {
			note(decl.Pos(), receiverOf+x.survey.Key(fn), x.survey.Key(typed.Name(fn.Signature().Recv().Type())))
		}
	case *ast.TypeSpec:
		names = append(names, decl.Name)
	case *ast.ValueSpec:
		if names = decl.Names; slices.ContainsFunc(decl.Values, x.dependsOnOrder) {
			return []string{initializer}
		}
	}
	for _, name := range names {
		if !is.Blank(name) {
			keys = append(keys, x.survey.Key(x.info.Defs[name]))
		}
	}
	return keys
}

// dependsOnOrder reports whether evaluating e runs code or reads a variable.
func (x *Index) dependsOnOrder(e ast.Expr) bool {
	return x.evaluates(e, func(e ast.Expr) bool { return x.acts(e) || x.Var(e) != nil })
}
