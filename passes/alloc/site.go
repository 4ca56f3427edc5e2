package alloc

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/lower"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// site describes an allocation in the function's own code.
func (n *noter) site(a model.Allocation, boxCauses map[ast.Node]model.Span) check.Cost {
	cost := n.describe(a.Site, certainty(a.Condition))
	if cause, ok := boxCauses[a.Site.Source.Owner]; ok {
		cost.Cause = cause
	}
	cost.Alloc.Condition, cost.Why = wording(a.Kind, a.Condition)
	if a.Kind == flow.Text && a.Condition == flow.TooLong || n.doublesSlice(a.Site.Source.Node) {
		cost.Alloc.Odds = finding.Unlikely
	}
	cost.Alloc.Inlined = n.staysOnCallersStack(a.Site)
	var reason model.Reason
	if n.Graph.Escapes(a.Site.Cell) == model.Yes {
		reason = n.Explain(a.Site.Cell)
	}
	switch cost.Related = reason.Path; {
	case reason.Text != "" && a.Condition != flow.Unconditional:
		cost.Why = reason.Text + " (" + cost.Alloc.Condition + ")"
	case a.Condition == flow.Unconditional:
		cost.Why = cmp.Or(reason.Text, neverOnStack(cost.Alloc.Kind))
	}
	return cost
}

var containers = []finding.AllocKind{finding.Slice, finding.Map, finding.SliceGrowth, finding.MapGrowth, finding.Conversion}

// describe says all of a site but when and why it allocates.
func (n *noter) describe(site *flow.Site, certainty finding.Certainty) check.Cost {
	node, t := site.Source.Node, n.typeOf(site)
	alloc := &finding.Alloc{Kind: kindOf(site), Certainty: certainty, Size: n.Bytes(n.Function, site)}
	cost := check.Cost{Rule: siteRule, Node: n.Brief(node), Cause: model.Head(node), Alloc: alloc, Price: check.Allocating(1, n.Size(site))}
	if t != nil {
		alloc.Type = n.Model.TypeName(withoutNames(t))
	}
	if named, ok := t.(*types.Named); ok && slices.Contains(containers, alloc.Kind) {
		alloc.Result = n.resultName(named)
	}
	switch node := node.(type) {
	case *ast.GoStmt:
		cost.Cause = postponed(site, node.Call)
	case *ast.DeferStmt:
		cost.Cause = postponed(site, node.Call)
	}
	switch site.Kind {
	case flow.Variable:
		if loop := site.Source.Loop; loop != nil {
			cost.Runs = lower.LoopBody(loop)
		}
	case flow.Box:
		// The compiler may give a conversion the line of the call or statement that causes it.
		if owner := n.Brief(site.Source.Owner).Pos(); owner < node.Pos() && !n.SameLine(owner, node.Pos()) && !is.A[*ast.CompositeLit](site.Source.Owner) {
			cost.Node, cost.Runs = model.Span{From: owner, To: cost.Node.End()}, node.Pos()
		}
	case flow.Growth:
		// As in append([]T(nil), s...), a new slice with no room is no buffer: that makes a copy.
		if slice := node.(*ast.CallExpr).Args[0]; !n.isFresh(slice) || idiom.HasRoom(n.TypesInfo, slice) {
			n.grows(alloc, slice)
		}
	case flow.Insertion:
		n.grows(alloc, node.(*ast.IndexExpr).X)
	}
	cost.Subject = alloc.Kind.String() + " " + alloc.Type
	verb := " may be allocated"
	if certainty == finding.Sure {
		verb = " is allocated"
	}
	cost.What = n.Model.Label(site) + details(alloc.Type, cost.Price.Bytes) + verb
	return cost
}

func details(typeName string, size int64) string {
	switch {
	case typeName == "":
		return ""
	case size == 0:
		return " (" + typeName + ")"
	}
	return fmt.Sprintf(" (%s, %d B)", typeName, size)
}

// postponed returns the cause of a site at a go or defer statement.
func postponed(site *flow.Site, call *ast.CallExpr) analysis.Range {
	if site.Kind == flow.Wrapper {
		return model.Span{From: site.Source.Node.Pos(), To: call.Lparen}
	}
	return model.Head(site.Source.Node)
}

// boxCauses returns the cause of the conversions of each call, literal or statement that has some.
func (n *noter) boxCauses() map[ast.Node]model.Span {
	causes := map[ast.Node]model.Span{}
	for site := range n.Allocations(flow.Box) {
		owner, node := site.Source.Owner, site.Source.Node
		if is.A[*ast.CallExpr](owner) {
			node = owner
		}
		causes[owner] = model.Span{From: cmp.Or(causes[owner].From, node.Pos()), To: node.End()}
	}
	return causes
}

// neverOnStack says why something that does not escape is on the heap.
func neverOnStack(kind finding.AllocKind) string {
	switch kind {
	case finding.Channel, finding.Goroutine, finding.Defer:
		return "the runtime manages it"
	}
	return "it is too large for the stack"
}

func kindOf(site *flow.Site) finding.AllocKind {
	switch site.Kind {
	case flow.Variable:
		return finding.Variable
	case flow.Box:
		return finding.Box
	case flow.Variadic:
		return finding.Slice
	case flow.Growth:
		return finding.SliceGrowth
	case flow.Insertion:
		return finding.MapGrowth
	case flow.Goroutine:
		return finding.Goroutine
	case flow.Postponed:
		return finding.Defer
	case flow.Text:
		if is.A[*ast.CallExpr](site.Source.Node) {
			return finding.Conversion
		}
		return finding.Concatenation
	case flow.Literal:
		return kindOfLiteral(site.Source)
	}
	return finding.Closure
}

func kindOfLiteral(source *flow.Source) finding.AllocKind {
	if !source.Pointer {
		switch typed.Core(source.Type).(type) {
		case *types.Slice:
			return finding.Slice
		case *types.Map:
			return finding.Map
		case *types.Chan:
			return finding.Channel
		}
	}
	return finding.Object
}

func (n *noter) typeOf(site *flow.Site) types.Type {
	if site.Kind == flow.Closure || site.Kind == flow.MethodValue {
		return n.TypesInfo.TypeOf(site.Source.Node.(ast.Expr))
	}
	return site.Source.Type
}

// withoutNames drops the names of parameters and results from the func types in t.
func withoutNames(t types.Type) types.Type {
	switch t := t.(type) {
	case *types.Pointer:
		return types.NewPointer(withoutNames(t.Elem()))
	case *types.Slice:
		return types.NewSlice(withoutNames(t.Elem()))
	case *types.Array:
		return types.NewArray(withoutNames(t.Elem()), t.Len())
	case *types.Chan:
		return types.NewChan(t.Dir(), withoutNames(t.Elem()))
	case *types.Map:
		return types.NewMap(t.Key(), withoutNames(t.Elem()))
	case *types.Signature:
		return types.NewSignatureType(nil, nil, nil, unnamed(t.Params()), unnamed(t.Results()), t.Variadic())
	}
	return t
}

func unnamed(tuple *types.Tuple) *types.Tuple {
	vars := make([]*types.Var, tuple.Len())
	for i := range vars {
		vars[i] = types.NewParam(token.NoPos, nil, "", withoutNames(tuple.At(i).Type()))
	}
	return types.NewTuple(vars...)
}
