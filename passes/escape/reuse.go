package escape

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// unlessKept is the condition of all reuse. The compiler cannot decide it, or there would be no cost.
const unlessKept = ", if no callee keeps it"

// onlyPassed reports whether a site would be on the stack if the compiler knew its callees, and
// they kept nothing.
func (f *finder) onlyPassed(site *flow.Site) bool {
	return f.Graph.Cause(site.Cell) == flow.PassedIndirect && f.WithoutUnknownCallees().Escapes(site.Cell) == model.No
}

// poolPays is the size from which a sync.Pool hands out an object faster than it is allocated.
const poolPays = 16

// reuse advises on a site that runs at pos and is only passed to callees.
func (f *finder) reuse(site *flow.Site, pos token.Pos, reason model.Reason) finding.Remedy {
	if !f.mayBeScratch(site.Source.Type, reason) {
		return finding.Remedy{}
	}
	return f.longerLived(site, pos, unlessKept)
}

// longerLived says where a site that runs at pos could live instead, under a condition.
func (f *finder) longerLived(site *flow.Site, pos token.Pos, condition string) finding.Remedy {
	switch owner, size := f.receiver(), f.Size(site); {
	case f.loopAt(pos) != nil:
		return finding.Conditional("declare one before the loop and set it anew on each iteration" + condition)
	case size >= poolPays, size == 0:
		return finding.Conditional("reuse one from a sync.Pool" + condition)
	case owner != nil:
		return finding.Conditional("reuse a field of " + typed.Name(owner.Type()).Name() + condition + " and calls never overlap")
	}
	return finding.Remedy{}
}

// mayBeScratch reports whether anything suggests that a callee is done with storage of type t when
// it returns. A known callee may hide a store behind its unknown call, as heap.Push does, and an
// object that holds pointers is mostly a node of something larger.
func (f *finder) mayBeScratch(t types.Type, reason model.Reason) bool {
	call, ok := reason.Node.(*ast.CallExpr)
	if ok && (idiom.CallsBack(f.Pass, call) || f.mayReturn(call, t)) {
		return false
	}
	direct := ok && typeutil.StaticCallee(f.TypesInfo, call) == nil
	switch container := t.Underlying().(type) {
	case *types.Map:
		return true
	case *types.Slice:
		return direct || !f.Model.Layout.Shape(container.Elem()).Pointers
	}
	isPlainData := is.Named(t, "bytes", "Buffer") || !f.Model.Layout.Shape(t).Pointers
	return isPlainData || direct && f.loopAt(call.Pos()) != nil
}

// mayReturn reports whether call may hand back a slice of type t, as one that appends does. The model
// does not follow to a result what is on the heap anyway.
func (f *finder) mayReturn(call *ast.CallExpr, t types.Type) bool {
	signature, ok := f.Effects.Core(call.Fun).(*types.Signature)
	if !ok || !is.A[*types.Slice](t.Underlying()) {
		return false
	}
	for result := range signature.Results().Variables() {
		if types.Identical(result.Type().Underlying(), t.Underlying()) {
			return true
		}
	}
	return false
}

func (f *finder) loopAt(pos token.Pos) ast.Node { return f.Paths.At(pos).OwnLoop() }

// receiver returns the function's receiver, if it points to a struct that could get another field.
func (f *finder) receiver() *types.Var {
	if f.Object == nil || f.Object.Signature().Recv() == nil {
		return nil
	}
	receiver := f.Object.Signature().Recv()
	if base, pointer := typed.Pointee(receiver.Type()); !pointer || !is.Struct(base) {
		return nil
	}
	return receiver
}
