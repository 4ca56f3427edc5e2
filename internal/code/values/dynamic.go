package values

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// A source says what an interface value comes from. It is text, as a survey needs: the name of a
// concrete type, follow and then the key of a variable or function, unknown, or empty for nil.
type source = string

const (
	unknown source = "?"
	follow  source = "="
)

// OnlyType returns the name of the one concrete type that the interface e holds unless it is nil,
// or "". It follows what no other package can assign: local variables, unexported fields and
// variables, and the parameters and results of unexported functions. Tests do not count.
func (v *Values) OnlyType(e ast.Expr) string {
	work := []source{v.sourceOf(e)}
	if e = ast.Unparen(e); v.isAssignedLocally(e) && !v.effects.Fixed(v.effects.Var(e)) {
		// Only some of the assignments may reach e.
		f := v.functionAt(e.Pos())
		if reaching := v.sourcesOf(f, f.values[e], map[ssa.Value]bool{}); !slices.Contains(reaching, unknown) {
			work = reaching
		}
	}
	stored := v.stored.For(e.Pos())
	only, seen := "", map[source]bool{"": true}
	for ; len(work) > 0; work = work[1:] {
		s := work[0]
		switch key, isVariable := strings.CutPrefix(s, follow); {
		case seen[s]:
		case isVariable && stored.Has(key) && len(seen) < maxVariables:
			work = append(work, stored.Values(key)...)
		case isVariable || s == unknown || only != "":
			return ""
		default:
			only = s
		}
		seen[s] = true
	}
	return only
}

// maxVariables bounds how many OnlyType looks through.
const maxVariables = 32

func (v *Values) sourcesOf(f *function, value ssa.Value, seen map[ssa.Value]bool) (sources []source) {
	if seen[value] {
		return nil
	}
	seen[value] = true
	switch value := value.(type) {
	case *ssa.Const:
		return nil
	case *ssa.MakeInterface:
		return []source{v.concrete(value.X.Type())}
	case *ssa.ChangeInterface:
		return v.sourcesOf(f, value.X, seen)
	case *ssa.Phi:
		for _, edge := range value.Edges {
			sources = append(sources, v.sourcesOf(f, edge, seen)...)
		}
		return sources
	}
	if origin := f.origins[value]; origin != nil {
		return []source{v.sourceOf(origin)}
	}
	return []source{unknown}
}

func (v *Values) sourceOf(e ast.Expr) source {
	switch tv := v.info.Types[e]; {
	case tv.IsNil():
		return ""
	case !types.IsInterface(v.info.TypeOf(e)):
		return v.concrete(v.info.TypeOf(e))
	}
	if operand, ok := typed.Converted(v.info, e); ok {
		return v.sourceOf(operand)
	}
	if fn := typed.Callee(v.info, ast.Unparen(e)); fn != nil && fn.Pkg() == v.pass.Pkg {
		return follow + v.survey.Key(fn)
	}
	if obj, ok := typed.Object(v.info, e).(*types.Var); ok && v.isClosed(obj) {
		return follow + v.survey.Key(obj.Origin())
	}
	return unknown
}

// isClosed reports whether obj is an interface that only this package can assign.
func (v *Values) isClosed(obj types.Object) bool {
	isVisible := obj.Exported() && (is.Global(obj) || obj.Parent() == nil)
	return obj.Pkg() == v.pass.Pkg && !isVisible && is.Interface(obj.Type())
}

// concrete names t, if this package can.
func (v *Values) concrete(t types.Type) source {
	name := typed.Name(t)
	canName := name != nil && (name.Pkg() == v.pass.Pkg || name.Exported())
	if !canName || is.Generic(t) {
		return unknown
	}
	return types.TypeString(t, func(pkg *types.Package) string {
		if pkg == v.pass.Pkg {
			return ""
		}
		return pkg.Name()
	})
}
