package escape

import (
	"go/ast"
	"go/token"
	"go/types"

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

// reuse says where storage that is made at pos, and is only passed to callees, could live instead.
func (f *finder) reuse(pos token.Pos, size int64) finding.Remedy {
	const poolPays = 64 // bytes; a smaller object is made as fast as a pool hands it out
	switch owner := f.receiver(); {
	case f.loopAt(pos) != nil:
		return finding.Conditional("declare one before the loop and set it anew on each iteration" + unlessKept)
	case owner != nil:
		return finding.Conditional("reuse one from a field of " + owner.Name() + unlessKept + " and calls on one " + owner.Name() + " never overlap")
	case size >= poolPays:
		return finding.Conditional("reuse one from a sync.Pool" + unlessKept)
	}
	return finding.Remedy{}
}

// loopAt returns the loop that repeats pos, unless a func literal lies between them.
func (f *finder) loopAt(pos token.Pos) ast.Node {
	if place := f.Paths.At(pos); place.Within == place.Loop {
		return place.Loop
	}
	return nil
}

// receiver returns the function's receiver, if it points to a struct that could get another field.
func (f *finder) receiver() *types.Var {
	if f.Object == nil {
		return nil
	}
	receiver := f.Object.Signature().Recv()
	if receiver == nil || receiver.Name() == "" || receiver.Name() == "_" {
		return nil
	}
	if base, pointer := typed.Pointee(receiver.Type()); !pointer || !is.Struct(base) {
		return nil
	}
	return receiver
}
