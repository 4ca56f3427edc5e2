package alloc

import (
	"cmp"
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// call describes a call, given the allocation that stands for all it leads to.
func (n *noter) call(a model.Allocation) check.Cost {
	if a.Optional && a.Condition == flow.Unconditional {
		a.Condition = flow.Branch
	}
	alloc := &finding.Alloc{Kind: finding.Call, Certainty: certainty(a.Condition), Sites: a.Sites, Usual: a.Usual}
	cost := check.Cost{Rule: callRule, Node: n.Brief(a.Node), Cause: a.Node, Alloc: alloc}
	alloc.Condition, cost.Why = wording(a.Kind, a.Condition)
	if alloc.Cold = a.Cold && !a.Call.Cold; alloc.Cold {
		alloc.Condition, cost.Why = "on a cold path of the callee", "it may fail, or take another cold path"
	}
	callee := typed.Callee(n.TypesInfo, a.Node)
	if a.Callee != nil {
		callee, alloc.OwnCallee = cmp.Or(a.Callee.Object, callee), a.Callee.Workspace
		alloc.Temporary = a.Callee.Temporary
	}
	if callee != nil {
		alloc.Callee = funcOf(callee)
	} else {
		alloc.Type = n.Model.TypeName(withoutNames(n.funcType(a.Node)))
	}
	if call, ok := a.Node.(*ast.CallExpr); ok {
		alloc.Result = n.resultName(n.TypesInfo.TypeOf(call))
		n.fills(alloc, call, &a.Alloc)
		if n.Paths.OfCall(call).Reports { // of a failure, wherever it stands
			alloc.Sites, alloc.Usual = 0, 0
		}
	}
	alloc.Odds = oddsOf(alloc, a.Chain)
	cost.Subject = cmp.Or(alloc.Type, alloc.Callee.Package+"."+alloc.Callee.Name)
	n.word(&cost, a)
	return cost
}

func (n *noter) word(cost *check.Cost, a model.Allocation) {
	name, label := n.Model.CalleeName(a.Node), n.LabelOf(a)
	if len(a.Chain) > 0 {
		name = n.Model.Local(a.Chain[0])
	}
	dynamic, external := a.Kind == flow.Dynamic && len(a.Chain) == 0, a.Kind == flow.External && len(a.Chain) == 1
	if dynamic || external {
		cost.Rule, cost.Alloc.Kind = unknownRule, finding.UnknownCall
		cost.What, cost.Why = name+" may allocate", whyUnknown(a)
		return
	}
	where := ""
	if len(a.Chain) > 1 {
		where = " in " + n.Model.Chain(a.Chain[1:])
	}
	cost.Related = n.steps(a)
	switch {
	case a.Kind.Unseen():
		cost.What, cost.Why = name+" may allocate", "it calls "+label+where+", whose code is unknown"
		return
	case cost.Alloc.Temporary && a.Kind == flow.Growth:
		cost.What, cost.Why = name+" may allocate a temporary, besides "+label+where, "it makes one before it appends, even to a slice with room"
	case cost.Alloc.Certainty == finding.Sure:
		cost.What = name + " allocates " + label + where
	default:
		cost.What = name + " may allocate " + label + where
	}
	cost.Price = check.Allocating(1, 0)
	if a.Site != nil && n.Graph.Escapes(a.Site.Cell) == model.Yes {
		// What an inlined callee creates may escape in the caller.
		if reason := n.Explain(a.Site.Cell); reason.Node != nil && reason.Node != a.Node {
			cost.Why, cost.Related = cmp.Or(cost.Why, reason.Text), append(cost.Related, reason.Path...)
		}
	}
}

func whyUnknown(a model.Allocation) string {
	switch {
	case a.Kind == flow.External:
		return "it has no Go source"
	case a.Call.Method != "":
		return "it is called through an interface"
	}
	return "the compiler does not know which function it is"
}

// steps follows the chain of calls to an allocation. Where it leaves the package, whose positions
// alone are known, one step names the rest.
func (n *noter) steps(a model.Allocation) (steps []analysis.RelatedInformation) {
	add := func(node ast.Node, message string) {
		at := n.Brief(node)
		steps = append(steps, analysis.RelatedInformation{Pos: at.Pos(), End: at.End(), Message: message})
	}
	const most = 6
	for len(steps) < most {
		callee := n.Model.Declared(a.Inner)
		if callee == nil || callee.First() == nil || isCgoGlue(n.Pass, callee) {
			break
		}
		add(a.Node, "calls "+n.Model.Local(a.Inner.Name))
		a = *callee.First()
	}
	node, message := a.Node, "allocates "+n.LabelOf(a)
	if a.Kind.Unseen() {
		message = "calls " + n.LabelOf(a)
	}
	if len(a.Chain) > 0 && a.Site != nil && a.Site.Source != nil {
		add(node, "inlines "+n.Model.Chain(a.Chain))
		node = a.Site.Source.Node
	} else if len(a.Chain) > 0 {
		message += " in " + n.Model.Chain(a.Chain)
	}
	add(node, message)
	return steps
}

// funcType returns the type of what a call, or a loop over an iterator, calls.
func (n *noter) funcType(node ast.Node) types.Type {
	if call, ok := node.(*ast.CallExpr); ok {
		node = call.Fun
	}
	return n.TypesInfo.TypeOf(node.(ast.Expr))
}

func funcOf(fn *types.Func) finding.Func {
	f := finding.Func{Name: fn.Name()}
	if fn.Pkg() != nil {
		f.Package = fn.Pkg().Path()
	}
	receiver := fn.Signature().Recv()
	if receiver == nil || typed.Name(receiver.Type()) == nil {
		return f
	}
	name := typed.Name(receiver.Type()).Name()
	if _, pointer := typed.Pointee(receiver.Type()); pointer {
		name = "(*" + name + ")"
	}
	f.Name = name + "." + f.Name
	return f
}
