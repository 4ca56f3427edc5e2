package calls

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/findings/finding"
)

// checkMapCopy reports a maps.Copy into a map that the statement before has made without a size.
func (k checker) checkMapCopy(c inspector.Cursor, _ *types.Func) {
	call := c.Node().(*ast.CallExpr)
	v, source := k.Effects.Var(call.Args[0]), call.Args[1]
	if v == nil || v.Kind() != types.LocalVar || k.Effects.Var(source) == v {
		return
	}
	decl, alone := idiom.SoleDeclaration(k.Pass, v)
	value, _ := k.Effects.Initializer(v)
	if !alone || value == nil || !k.Effects.CanRepeat(source) || !k.Effects.KnownAt(source, v.Pos()) {
		return
	}
	isUnsized := false
	switch value := value.(type) {
	case *ast.CompositeLit:
		isUnsized = len(value.Elts) == 0
	case *ast.CallExpr:
		isUnsized = k.Effects.Builtin(value) == "make" && len(value.Args) == 1
	}
	if next, _ := decl.NextSibling(); next != c.Parent() || !isUnsized || k.TypesInfo.Types[source].IsNil() {
		return
	}
	fix := k.src.Fix(decl, "Make the map with its size")
	size := fix.Builtin("len") + "(" + k.src.Text(source) + ")"
	fix.Replace(value, fix.Builtin("make")+"("+fix.Type(k.TypesInfo.TypeOf(value))+", "+size+")")
	cost := check.Cost{Rule: mapCopyRule, Node: call, What: "maps.Copy grows " + v.Name() + " step by step", Price: sortPrice}
	cost.Remedy, cost.Fix = fix.Offer("make it with size "+size, finding.Longer)
	k.Record(cost)
}
