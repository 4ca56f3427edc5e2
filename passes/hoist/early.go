package hoist

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
)

// An initializer stands, among the users of an object, for a package-level variable that runs code.
const initializer = ""

// runsEarly reports whether a variable's initializer may call function through an interface. Go does
// not follow such calls when it orders the variables, so a new one might still be unset.
func (c *checker) runsEarly(function *ast.FuncDecl) bool {
	type step struct {
		key     string
		dynamic bool // a type, and with it any method, is on the way
	}
	users, seen := c.users.For(function.Pos()), map[step]bool{}
	for work := []step{{key: c.Survey.Key(c.TypesInfo.Defs[function.Name])}}; len(work) > 0; work = work[1:] {
		s := work[0]
		if s == (step{initializer, true}) {
			return true
		}
		if !seen[s] {
			seen[s] = true
			for _, user := range users.Values(s.key) {
				work = append(work, step{user, s.dynamic})
			}
			for _, receiver := range users.Values("receiver of " + s.key) {
				work = append(work, step{receiver, true})
			}
		}
	}
	return false
}

// noteUsers notes who mentions each function, variable and type of the package, and whose each method is.
func (c *checker) noteUsers(note survey.Noter) {
	kinds := []ast.Node{(*ast.FuncDecl)(nil), (*ast.ValueSpec)(nil), (*ast.TypeSpec)(nil)}
	c.Inspector.Root().Inspect(kinds, func(decl inspector.Cursor) bool {
		if pos := decl.Node().Pos(); c.Survey.Covers(pos) {
			users, seen := c.declared(decl.Node(), note), map[types.Object]bool{}
			for id := range decl.Preorder((*ast.Ident)(nil)) {
				if obj := c.TypesInfo.Uses[id.Node().(*ast.Ident)]; c.isDeclared(obj) && !seen[obj] {
					seen[obj] = true
					for _, user := range users {
						note(pos, c.Survey.Key(obj), user)
					}
				}
			}
		}
		return false
	})
}

func (c *checker) isDeclared(obj types.Object) bool {
	if obj == nil || obj.Pkg() != c.Pkg || is.A[*types.Const](obj) {
		return false
	}
	return is.Global(obj) || is.A[*types.Func](obj)
}

// declared returns the keys of what decl declares.
func (c *checker) declared(decl ast.Node, note survey.Noter) (keys []string) {
	var names []*ast.Ident
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		names = append(names, decl.Name)
		if fn := c.TypesInfo.Defs[decl.Name].(*types.Func); decl.Recv != nil {
			note(decl.Pos(), "receiver of "+c.Survey.Key(fn), c.Survey.Key(typed.Name(fn.Signature().Recv().Type())))
		}
	case *ast.TypeSpec:
		names = append(names, decl.Name)
	case *ast.ValueSpec:
		if names = decl.Names; !all(decl.Values, c.Effects.Pure) {
			return []string{initializer}
		}
	}
	for _, name := range names {
		keys = append(keys, c.Survey.Key(c.TypesInfo.Defs[name]))
	}
	return keys
}
