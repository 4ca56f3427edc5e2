package escape

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// unlessRetained is the condition of every remedy that joins objects. The collector frees them only together.
const unlessRetained = ", if each may keep the memory of the others alive"

// joined words a remedy that makes several objects one.
func joined(text string) finding.Remedy {
	return finding.Remedy{Text: text + unlessRetained, Clarity: finding.Obscure}
}

// batch reports an object, a slice or a string that a loop makes to keep, once for each iteration.
func (f *finder) batch(site *flow.Site) {
	node := site.Source.Node
	if f.loopAt(node.Pos()) == nil || f.Graph.Escapes(site.Cell) != model.Yes {
		return
	}
	reason := f.Explain(site.Cell)
	// A callee that is given a slice or a string often lets it escape only into an error.
	isKept := reason.Move.Keeps() || site.Source.Pointer && reason.Move != flow.TooLarge
	text := f.batching(site)
	if text == "" || !isKept {
		return
	}
	remedy := joined(text)
	if v := f.replacedSlice(site); v != nil && reason.Move == flow.OutlivesLoop {
		remedy.Text = "append its elements to " + v.Name() + "[:0] instead, if nothing else refers to the memory of " + v.Name() + " by then"
	}
	f.Record(check.Cost{
		Rule: batchRule, Node: node, What: f.Model.Label(site) + " is allocated", Why: reason.Text, Related: reason.Path,
		Remedy: remedy, Price: check.Allocating(1, f.Size(site)),
	})
}

// replacedSlice returns the local variable from outside the loop that a slice literal is assigned to, or nil.
func (f *finder) replacedSlice(site *flow.Site) *types.Var {
	literal, ok := site.Source.Node.(*ast.CompositeLit)
	if !ok || !is.A[*types.Slice](f.Effects.Core(literal)) {
		return nil
	}
	if v := f.Effects.Var(idiom.Target(f.cursor(literal))); is.Local(v) && !is.Inside(v.Pos(), f.loopAt(literal.Pos())) {
		return v
	}
	return nil
}

func (f *finder) batching(site *flow.Site) string {
	e, ok := site.Source.Node.(ast.Expr)
	if !ok {
		return ""
	}
	switch t := typed.Core(f.TypesInfo.TypeOf(e)).(type) {
	case *types.Pointer:
		return f.pointIntoSlice(t.Elem(), e.Pos())
	case *types.Slice:
		if site.Kind == flow.Literal && !idiom.IsRefill(f.Pass, f.cursor(e)) {
			return "cut it from a larger slice with s[i:j:j]"
		}
	case *types.Basic:
		operand, converts := typed.Converted(f.TypesInfo, e)
		if !converts || !is.Bytes(f.TypesInfo.TypeOf(operand).Underlying()) {
			break
		}
		if piece, ok := operand.(*ast.SliceExpr); ok && f.Values.Invariant(piece.X, f.loopAt(e.Pos())) && f.keepsElements(piece.X) {
			return "convert " + model.Text(piece.X) + " before the loop and slice that string"
		}
		return "write the bytes to one strings.Builder that has room for many, and slice its String"
	}
	return ""
}

// keepsElements reports whether the innermost loop around a slice is not seen to write to it.
func (f *finder) keepsElements(slice ast.Expr) bool {
	return len(f.Effects.Writers(f.loopAt(slice.Pos()), f.Effects.Elements(slice))) == 0
}

// pointIntoSlice says how the loop around pos can allocate its values of type t together.
func (f *finder) pointIntoSlice(t types.Type, pos token.Pos) string {
	slice := "[]" + f.Model.TypeName(t)
	if f.loopAt(f.loopAt(pos).Pos()) != nil { // the inner loop may be short
		return "point into a " + slice + " that serves many iterations of the outer loop too"
	}
	if _, counted := f.Paths.Iterations(f.loopAt(pos)); counted && f.Paths.At(pos).Unconditional() {
		return "make one " + slice + " for the whole loop and point into it"
	}
	return "point into a " + slice + " that serves many iterations"
}

// part reports an object that is made only to be a field of another new object.
func (f *finder) part(site *flow.Site) (reported bool) {
	node := site.Source.Node
	if site.Kind != flow.Literal || site.OnStack != model.No || is.A[*types.Map](typed.Core(site.Source.Type)) {
		return false // only an object or an array of constant size can join a struct
	}
	whole := f.holder(f.cursor(node))
	if whole == nil || f.Model.Escapes(whole) != model.Yes {
		return false
	}
	name, _ := typed.Pointee(f.TypesInfo.TypeOf(whole))
	f.Record(check.Cost{
		Rule: partRule, Node: node, What: f.Model.Label(site) + " is allocated apart from the " + f.Model.TypeName(name) + " that holds it",
		Remedy: joined("allocate both as fields of one struct"), Price: check.Allocating(1, f.Size(site)),
	})
	return true
}

// holder returns the expression that makes the struct of which c is a field: &T{f: c}, or that of p
// in p.f = c, if each such struct gets one.
func (f *finder) holder(c inspector.Cursor) ast.Expr {
	if c.ParentEdgeKind() == edge.KeyValueExpr_Value {
		c = c.Parent()
	}
	var whole ast.Expr
	switch kind, i := c.ParentEdge(); kind {
	case edge.CompositeLit_Elts:
		if address, ok := c.Parent().Parent().Node().(*ast.UnaryExpr); ok {
			whole = address
		}
	case edge.AssignStmt_Rhs:
		field, ok := c.Parent().Node().(*ast.AssignStmt).Lhs[i].(*ast.SelectorExpr)
		if !ok {
			return nil
		}
		if p := f.Effects.Var(field.X); is.Local(p) && f.Effects.Fixed(p) && f.Paths.At(p.Pos()) == f.Paths.At(field.Pos()) {
			whole, _ = f.Effects.Initializer(p)
		}
	}
	if whole == nil {
		return nil
	}
	if base, isPointer := typed.Pointee(f.TypesInfo.TypeOf(whole)); !isPointer || !is.Struct(base) {
		return nil
	}
	return whole
}
