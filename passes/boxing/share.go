package boxing

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// An advice is a remedy and the fix, if any, that carries it out.
type advice struct {
	finding.Remedy
	fix *analysis.SuggestedFix
}

// A sharing finds values that are boxed again though they have not changed. No program can tell
// one box from another with the same content.
type sharing struct {
	*check.Pass
	source *rewrite.Source
	folded *survey.Table // see noteFolding
}

// A box is the conversion of a variable that never changes.
type box struct {
	group   *group
	operand *ast.Ident
	v       *types.Var
	as      types.Type // the interface
}

// find returns the advice for those groups of one function that could share a box.
func (s sharing) find(groups []*group) map[*group]advice {
	found := map[*group]advice{}
	var order []*types.Var
	boxes := map[*types.Var][]box{}
	for _, g := range groups {
		for _, site := range g.sites {
			operand, _ := site.Source.Node.(*ast.Ident)
			v, _ := s.TypesInfo.Uses[operand].(*types.Var)
			switch {
			case v == nil, s.Paths.At(operand.Pos()).Cold, !s.Effects.Fixed(v):
			case is.Global(v):
				if len(g.sites) == 1 {
					found[g] = s.global(box{g, operand, v, g.interfaceOf(operand)})
				}
			case g.interfaceOf(operand) != nil:
				if boxes[v] == nil {
					order = append(order, v)
				}
				boxes[v] = append(boxes[v], box{g, operand, v, g.interfaceOf(operand)})
			}
		}
	}
	for _, v := range order {
		slices.SortFunc(boxes[v], func(a, b box) int { return cmp.Compare(a.operand.Pos(), b.operand.Pos()) })
		if shared, served := s.local(boxes[v]); shared.Text != "" {
			for _, b := range served {
				found[b.group] = shared
			}
		}
	}
	return found
}

// local lets the first conversion of a variable serve the later ones in its block, and its own later iterations:
//
//	a.Add(key)                   var keyBoxed any = key
//	b.Add(key)               =>  a.Add(keyBoxed)
//	                             b.Add(keyBoxed)
//
// In a loop, the first iteration that gets there converts it. Either way it is converted no more often than before.
func (s sharing) local(boxes []box) (_ advice, served []box) {
	first, name := boxes[0], boxes[0].v.Name()
	place := s.Paths.At(first.operand.Pos())
	inLoop := place.OwnLoop() != nil && place.RepeatsSince(first.v.Pos())
	if !inLoop && len(boxes) == 1 {
		return advice{}, nil
	}
	stmt, _ := s.Inspector.Root().FindByPos(first.operand.Pos(), first.operand.End())
	for stmt.Node() != nil && !rewrite.InList(stmt) {
		stmt = stmt.Parent()
	}
	if stmt.Node() == nil || first.v.Pos() > stmt.Node().Pos() || !s.Paths.AlwaysFollows(stmt.Node().Pos(), first.operand.Pos()) {
		return advice{}, nil
	}
	served = slices.DeleteFunc(slices.Clone(boxes), func(b box) bool {
		// The body of an inner loop may be a closure, which would move a box that is assigned to the heap.
		inScope := is.Within(b.operand, stmt.Parent().Node()) && (!inLoop || s.Paths.At(b.operand.Pos()).Loop == place.Loop)
		isCaptured := s.Effects.AccessIn(b.v, b.operand) != s.Effects.AccessIn(b.v, first.operand)
		return !inScope || isCaptured || !types.Identical(b.as, first.as) || !s.Paths.Dominates(first.operand.Pos(), b.operand.Pos())
	})
	if !inLoop && len(served) < 2 {
		return advice{}, nil
	}
	fix := s.source.Fix(stmt, "Convert "+name+" once")
	if fn := first.group.function.Object; fn != nil && s.Model.Inlinable(fn) {
		fix.Refuse() // more code could stop that, and a caller may box for less
	}
	boxed := fix.Fresh(name + "Boxed")
	for _, b := range served {
		fix.Replace(b.operand, boxed)
	}
	if !inLoop {
		fix.InsertBefore(stmt, "var "+boxed+" "+fix.Type(first.as)+" = "+name)
		return advice{finding.Proven("convert "+name+" once for all "+strconv.Itoa(len(served))+" uses", finding.Obscure), fix.Build()}, served[1:]
	}
	if !is.Within(stmt.Parent().Node(), place.Loop) || is.A[*ast.LabeledStmt](place.Loop) || is.RangeOverFunc(s.TypesInfo, place.Loop) {
		return advice{}, nil // there is no body, or it is a closure
	}
	loop := stmt
	for loop.Node() != place.Loop {
		loop = loop.Parent()
	}
	fix.InsertBefore(stmt, "if "+boxed+" == "+fix.Builtin("nil")+" {\n\t"+boxed+" = "+name+"\n}")
	fix.InsertBefore(loop, "var "+boxed+" "+fix.At(loop).Type(first.as))
	return advice{finding.Proven("convert "+name+" on the first iteration and reuse that", finding.Obscure), fix.Build()}, served
}

// interfaceOf returns the type to which a call or an assignment converts operand. It leaves out
// package fmt, whose calls the format check can do without.
func (g *group) interfaceOf(operand ast.Expr) types.Type {
	switch owner := g.owner.(type) {
	case *ast.AssignStmt:
		if i := slices.Index(owner.Rhs, operand); i >= 0 {
			return g.TypesInfo.TypeOf(owner.Lhs[i])
		}
	case *ast.CallExpr:
		signature, ok := g.TypesInfo.TypeOf(owner.Fun).(*types.Signature)
		i := slices.Index(owner.Args, operand)
		if !ok || i < 0 || typed.CalleeIn(g.TypesInfo, owner, "fmt") != "" {
			return nil
		}
		params := signature.Params()
		if last := params.Len() - 1; signature.Variadic() && i >= last {
			return params.At(last).Type().Underlying().(*types.Slice).Elem()
		}
		return params.At(i).Type()
	}
	return nil
}
