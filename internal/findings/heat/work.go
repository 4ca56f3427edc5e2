package heat

import (
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/paths"
)

// Work is estimated in nanoseconds, from the calls that code makes. Only the order of magnitude counts.
const (
	plainCall      = 5
	buildingCall   = 20 // it returns a string, a slice, a pointer or an error
	formattingCall = 80
	sortingCall    = 300
	reflectiveCall = heavy
	slowCall       = 5000 // it asks the system or another process; no estimate is higher

	// heavy is so much work that one more allocation or copy beside it does not show, however often
	// the function is called. Its own loops are hot all the same.
	heavy = 1500
	// mostSkippable bounds what counts after an early return, which may skip the rare miss of a cache.
	mostSkippable = 200

	// A function of at most so many statements has one job, and every cost in it is part of that.
	fewStatements = 16

	typicalTurns = 4
)

// A stretch is code that runs together, in one turn of a loop or one call of a function.
type stretch struct {
	within ast.Node
	branch bool
}

func (m *Map) stretchAt(pos token.Pos, place paths.Place) stretch {
	if place.Within == nil {
		return stretch{m.paths.Decl(pos), !place.Unconditional()}
	}
	return stretch{place.Within, !place.Unconditional()}
}

// workAt returns the work of a turn or a call that reaches pos, as far as that is sure to be done.
func (m *Map) workAt(pos token.Pos) int {
	s := m.stretchAt(pos, m.paths.At(pos))
	work := m.work[stretch{within: s.within}]
	if s.branch {
		work += m.work[s]
	}
	return min(work, slowCall)
}

// weight returns the work of one call of b outside its branches, and notes that of each stretch in it.
func (g *graph) weight(b *body) int {
	if b.weighed {
		return b.weight
	}
	b.weighed = true // a recursive call adds nothing
	var sure, skippable int
	ast.Inspect(b.syntax, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			if inner := g.bodies[n]; inner != nil && inner != b {
				g.weight(inner)
				b.statements += inner.statements
			}
			return n == b.syntax
		case *ast.GoStmt:
			return false
		case *ast.BlockStmt:
		case ast.Stmt:
			b.statements++
		case *ast.CallExpr:
			if work, guarded := g.tally(n.Lparen, g.callWork(n)); guarded {
				skippable += work
			} else {
				sure += work
			}
		}
		return true
	})
	b.weight = min(sure+min(skippable/2, mostSkippable), slowCall)
	return b.weight
}

// isSimple reports whether b does so little that each of its costs shows in a benchmark.
func (b *body) isSimple() bool { return b.statements <= fewStatements/4 && b.weight <= 2*buildingCall }

// tally adds work at pos to its stretch, and to those around the loops that do it on every turn. It
// returns what that adds to a call of the function.
func (g *graph) tally(pos token.Pos, work int) (total int, guarded bool) {
	for place := g.paths.At(pos); work > 0 && !place.Cold; place = g.paths.At(place.Loop.Pos()) {
		g.work[g.stretchAt(pos, place)] += work
		switch {
		case !place.Unconditional():
			return 0, false
		case place.Loop == nil || place.Loop != place.Within:
			return work, guarded
		}
		work = min(work*typicalTurns, slowCall)
	}
	return 0, false
}

func (g *graph) callWork(call *ast.CallExpr) int {
	if literal, ok := ast.Unparen(call.Fun).(*ast.FuncLit); ok && g.bodies[literal] != nil {
		return g.weight(g.bodies[literal])
	}
	callee := typeutil.Callee(g.info, call)
	fn, ok := callee.(*types.Func)
	if ok {
		callee = fn.Origin()
	}
	switch {
	case g.named[callee] != nil:
		return plainCall + g.weight(g.named[callee][0])
	case ok:
		return guessWork(fn)
	}
	return 0
}

var (
	reflects = regexp.MustCompile(`^(Unmarshal|Marshal|Decode|Encode|Execute|DeepEqual|[FS]?[Ss]can)`)
	locates  = regexp.MustCompile(`^(path/filepath\.Join|net\.JoinHostPort)$`)
	sorts    = regexp.MustCompile(`^(sort\.(Sort|Stable|Slice|Strings|Ints|Float64s)|slices\.Sort)`)
)

// guessWork estimates a function whose body is not at hand, from its name and signature.
func guessWork(fn *types.Func) int {
	sig := fn.Signature()
	switch {
	case fn.Pkg() == nil:
	case isRequest(sig):
		return slowCall
	case reflects.MatchString(fn.Name()) && has(sig.Params(), isAny):
		return reflectiveCall
	case locates.MatchString(fn.Pkg().Path() + "." + fn.Name()):
		return heavy // it stands for opening what it names
	case sorts.MatchString(fn.Pkg().Path() + "." + fn.Name()):
		return sortingCall
	case fn.Pkg().Path() == "fmt":
		return formattingCall
	case has(sig.Results(), isBuilt):
		return buildingCall
	}
	return plainCall
}

// isRequest reports whether a method of an interface can be cancelled and has an answer to wait for.
func isRequest(sig *types.Signature) bool {
	return sig.Recv() != nil && types.IsInterface(sig.Recv().Type()) && has(sig.Params(), isContext) &&
		has(sig.Results(), func(t types.Type) bool {
			_, isChannel := t.Underlying().(*types.Chan)
			return isChannel || t == types.Universe.Lookup("error").Type()
		})
}

func has(list *types.Tuple, test func(types.Type) bool) bool {
	return slices.ContainsFunc(slices.Collect(list.Variables()), func(v *types.Var) bool { return test(v.Type()) })
}

func isContext(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && is.From("context", named.Obj()) && named.Obj().Name() == "Context"
}

// isAny reports whether t is any or ...any.
func isAny(t types.Type) bool {
	if slice, ok := t.(*types.Slice); ok {
		t = slice.Elem()
	}
	iface, ok := types.Unalias(t).(*types.Interface)
	return ok && iface.Empty()
}

func isBuilt(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return !ok || basic.Info()&types.IsString != 0
}
