package dispatch

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
)

// housekeeping matches methods that steer a loop or that do far more than a call costs.
var housekeeping = regexp.MustCompile(`^(Next|Prev|Parent|Unwrap|Err|String|GoString|Close|Stop|Start|Pause|Resume|Cancel|Notify|Shutdown|(?i:clean)|Flush|Init|Register|Extend|Apply|Configure|Reset|Wait|R?Lock|R?Unlock|Log|Print|Debug|Info|Warn|Fatal)`)

// slowPackages declare interfaces that appear only beside work that dwarfs a call.
var slowPackages = []string{"context", "io/fs", "reflect"}

// light reports whether the method that c calls may do so little that the call itself matters.
func (f *finder) light(c call) bool {
	sig := c.method.Signature()
	if _, perElement := bulkMethods[c.method.Name()]; perElement {
		return true
	}
	if housekeeping.MatchString(c.method.Name()) || c.method.Pkg() == nil || slices.Contains(slowPackages, c.method.Pkg().Path()) {
		return false
	}
	// What can fail or be cancelled does real work.
	for _, list := range []*types.Tuple{sig.Params(), sig.Results()} {
		for v := range list.Variables() {
			if name := v.Type().String(); name == "error" || name == "context.Context" {
				return false
			}
		}
	}
	// Where the package has implementations, most of them must be small.
	small, large := 0, 0
	iface, _ := sig.Recv().Type().Underlying().(*types.Interface)
	for _, m := range f.methods[c.method.Name()] {
		receiver, _ := typed.Pointee(m.Object.Signature().Recv().Type())
		switch {
		case !types.Implements(types.NewPointer(receiver), iface):
		case m.Graph != nil && isLeaf(m):
			small++
		default:
			large++
		}
	}
	if small+large == 0 {
		return !takesMuch(sig)
	}
	return small >= large
}

// takesMuch reports whether a method is given bytes or several objects, which it probably works through.
func takesMuch(sig *types.Signature) bool {
	objects := 0
	for v := range sig.Params().Variables() {
		if _, isPointer := v.Type().Underlying().(*types.Pointer); isPointer || types.IsInterface(v.Type()) {
			objects++
		} else if v.Type().String() == "[]byte" {
			return true
		}
	}
	return objects > 2
}

// isLeaf reports whether a function is short and calls nothing that is not inlined.
func isLeaf(f *model.Function) bool {
	const short = 500 // bytes of source
	return f.Syntax.End()-f.Syntax.Pos() < short &&
		!slices.ContainsFunc(f.Graph.Calls, func(c flow.Call) bool { return c.Outcome != flow.Inlined })
}

// nodesPerCall is how much other code a tight loop may hold for each of its calls.
const nodesPerCall = 40

// tight reports whether calls are most of the work of a loop: it runs one of them every time, and
// besides does only a little arithmetic.
func (f *finder) tight(loop ast.Node, calls []call) bool {
	if !slices.ContainsFunc(calls, func(c call) bool { return f.RunsEveryTurn(c.Lparen) }) {
		return false
	}
	// A search, or a walk that ends on a condition, is usually over after a few turns.
	_, perElement := bulkMethods[calls[0].method.Name()]
	if cursor, _ := f.Inspector.Root().FindNode(loop); !perElement && (!counted(loop) || f.Effects.ExitsEarly(cursor)) {
		return false
	}
	room := nodesPerCall * min(len(calls), 3)
	ast.Inspect(loop, func(n ast.Node) bool {
		if n == nil || room < 0 {
			return false
		}
		if n != loop && f.Paths.At(n.Pos()).Loop == nil {
			return false // it runs once, or on the way out
		}
		if room--; n != loop && f.heavy(n, calls) {
			room = -1
		}
		return true
	})
	return room >= 0
}

// heavy reports whether n alone takes as long as several interface calls.
func (f *finder) heavy(n ast.Node, calls []call) bool {
	switch n := n.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.SelectStmt, *ast.SendStmt, *ast.GoStmt, *ast.DeferStmt:
		return true
	case *ast.UnaryExpr:
		return n.Op == token.ARROW
	case *ast.IndexExpr:
		return is.A[*types.Map](f.Effects.Core(n.X))
	case *ast.CallExpr:
		if fun := f.TypesInfo.Types[n.Fun]; fun.IsType() || fun.IsBuiltin() {
			return false
		}
		if callee := typeutil.StaticCallee(f.TypesInfo, n); callee != nil {
			const leaf = 50 // an inlined function that costs more calls another
			return f.Model.InliningCost(callee) > leaf
		}
		return !slices.ContainsFunc(calls, func(c call) bool { return c.CallExpr == n })
	}
	return false
}

// allocatingLoops returns the loops of a function that may allocate, themselves or in a known callee.
func (f *finder) allocatingLoops(function *model.Function) map[ast.Node]bool {
	loops := map[ast.Node]bool{}
	for cost := range function.Inventory() {
		if cost.Kind != flow.Dynamic {
			loops[f.Paths.At(cost.Node.Pos()).Loop] = true
		}
	}
	return loops
}

// counted reports whether a loop ranges over something or steps a counter.
func counted(loop ast.Node) bool {
	if loop, ok := loop.(*ast.ForStmt); ok {
		assign, ok := loop.Post.(*ast.AssignStmt)
		return loop.Post != nil && (!ok || assign.Tok != token.ASSIGN)
	}
	return is.A[*ast.RangeStmt](loop)
}
