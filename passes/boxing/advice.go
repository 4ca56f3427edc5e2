package boxing

import (
	"go/ast"
	"go/constant"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// remedies holds the ways out that a library offers.
var remedies = map[string]string{
	"sync.Pool.Put":      "put a pointer in the pool",
	"atomic.Value.Store": "use atomic.Pointer or a typed atomic",
	"context.WithValue":  "store a pointer that already exists",
	"heap.Push":          "append the element and call heap.Fix",
	"sync.Map.Store":     "use a map under a mutex, or store a pointer that already exists",
	"list.List.PushBack": "use a slice, or store a pointer that already exists",
}

// verbose matches the names of logging calls that are usually switched off.
var verbose = regexp.MustCompile(`(?i)debug|trace|verbose|\bV\(|\bd(log|print)|\bv(log|print)|assert`)

// formatting matches the names of functions that print their arguments.
var formatting = regexp.MustCompile(`(?i)f$|ln$|print|log|info|warn|error`)

func (g *group) advise(rule finding.Rule, reason model.Reason) (string, finding.Worth) {
	first := g.sites[0].Source
	worth := finding.Cost
	if g.seldomAllocates() || types.Implements(first.Type, errorType) || reason.Move == flow.Panicked {
		worth = finding.Minor
	}
	var callee *types.Func
	call, _ := g.owner.(*ast.CallExpr)
	if call != nil {
		callee = typed.Callee(g.TypesInfo, call)
	}
	direct := g.RunsEveryTurn(first.Node.Pos())
	if callee != nil {
		name := model.QualifiedName(callee)
		if strings.HasSuffix(name, ".Store") && !direct {
			worth = max(worth, finding.Modest) // such a value is read far more often than stored
		}
		if remedy, ok := remedies[name]; ok {
			return remedy, worth
		}
	}
	switch {
	case rule == variadic && verbose.MatchString(types.ExprString(call.Fun)) && g.Paths.At(call.Pos()).Forks == 0:
		if strings.Contains(strings.ToLower(types.ExprString(call.Fun)), "assert") {
			return "make the call only if its condition fails", worth
		}
		return "make the call only if its level is on", worth
	case rule == variadic && callee != nil && callee.Pkg().Path() == "log/slog" && direct:
		return "use LogAttrs", worth
	case rule == variadic:
		// Formatting and writing the values cost several times what boxing them does.
		if direct && callee != nil && (callee.Pkg().Path() == "log" || !formatting.MatchString(callee.Name())) {
			return "call it less often, or use a form with typed arguments", worth
		}
		return "append the values to a buffer with strconv, or call it less often", max(worth, finding.Modest)
	case g.invariant():
		return "convert it once before the loop", worth
	case !direct || g.fillsPublicType() || rule == store && g.Heat.InLongFunction(first.Node.Pos()):
		// The interface is part of a design that one site cannot change.
		worth = max(worth, finding.Modest)
	}
	if rule == argument && typeutil.StaticCallee(g.TypesInfo, call) != nil && (!g.Model.Editable(callee) || callee.Pkg().Path() == "reflect") {
		return "use a typed alternative to " + model.QualifiedName(callee), max(worth, finding.Modest)
	}
	if len(g.sites) > 1 {
		return "use their concrete types, or pointers to values that are reused", worth
	}
	if rule == argument {
		return "pass it as " + g.Model.TypeName(first.Type) + ", or pass a pointer to a value that is reused", worth
	}
	return "hold it as " + g.Model.TypeName(first.Type) + ", or point to a value that is reused", worth
}

var errorType = types.Universe.Lookup("error").Type().Underlying().(*types.Interface)

// fillsPublicType reports whether the group stores into an exported field or a container of an exported
// type, which other packages rely on.
func (g *group) fillsPublicType() bool {
	var place ast.Expr
	switch owner := g.owner.(type) {
	case *ast.AssignStmt:
		place = owner.Lhs[0]
	case *ast.CallExpr:
		if g.Effects.Builtin(owner) != "append" {
			return false
		}
		place = owner.Args[0]
	default:
		return false
	}
	if element, ok := place.(*ast.IndexExpr); ok {
		place = element.X
	}
	if field, ok := place.(*ast.SelectorExpr); ok && field.Sel.IsExported() && g.TypesInfo.Selections[field] != nil {
		return true
	}
	named, ok := types.Unalias(g.TypesInfo.TypeOf(place)).(*types.Named)
	return ok && named.Obj().Exported() && !types.IsInterface(named)
}

// invariant reports whether the group boxes one variable that its loop does not change.
func (g *group) invariant() bool {
	node := g.sites[0].Source.Node
	loop := g.Paths.At(node.Pos()).Loop
	v := g.Effects.Var(node.(ast.Expr))
	return len(g.sites) == 1 && loop != nil && v != nil && v.Pos() < loop.Pos() && g.Effects.Fixed(v)
}

// seldomAllocates reports whether all the values are of enumerations, whose boxes are preallocated.
func (g *group) seldomAllocates() bool {
	return !slices.ContainsFunc(g.sites, func(s *flow.Site) bool { return !isSmallEnum(s.Source.Type) })
}

func isSmallEnum(t types.Type) bool {
	members := typed.Enumeration(t)
	return members != nil && !slices.ContainsFunc(members, func(member constant.Value) bool {
		n, exact := constant.Uint64Val(member)
		return !exact || n > 255
	})
}
