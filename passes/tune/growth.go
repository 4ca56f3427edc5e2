package tune

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
)

// grown returns the slice, map or builder that a site makes room in, or nil.
func (t *tuner) grown(s site) ast.Expr {
	switch node := s.Node.(type) {
	case *ast.IndexExpr:
		// A constant key is added once at most.
		if s.Kind == flow.Insertion && t.TypesInfo.Types[node.Index].Value == nil {
			return node.X
		}
	case *ast.CallExpr:
		if s.Call == nil && s.Kind != flow.Growth {
			break
		}
		// An append whose result goes straight into something else makes a copy, which needs no room.
		if role := t.roleOf(s.at); t.Effects.Extends(node) && !t.copiesField(s.at) && (idiom.Target(s.at) != nil || role == returned || t.yieldsOperand(s.at)) {
			return node.Args[0]
		}
		if method, ok := typed.MethodOf(t.TypesInfo, node); ok && strings.HasPrefix(method.Sel.Name, "Write") && is.BuilderOrBuffer(t.TypesInfo.TypeOf(method.X)) {
			return method.X
		}
	}
	return nil
}

// copiesField reports whether the call at extends a field, and gives the result to a variable.
func (t *tuner) copiesField(at inspector.Cursor) bool {
	extended := at.Node().(*ast.CallExpr).Args[0]
	return is.A[*ast.SelectorExpr](extended) && is.Local(t.Effects.Var(idiom.Target(at)))
}

// growth advises once on each thing that grows.
func (t *tuner) growth(sites []site) {
	var order []*types.Var
	byHolder := map[*types.Var][]site{}
	for _, s := range sites {
		if element, ok := ast.Unparen(t.grown(s)).(*ast.IndexExpr); ok {
			t.growingElement(s, element) // room in what holds it would not help
			continue
		}
		if s.Kind == flow.Insertion && idiom.StoresExtended(t.Pass, s.at.Parent().Node()) {
			continue // the list has the advice
		}
		if v := idiom.Holder(t.TypesInfo, t.grown(s)); v != nil && v.Pkg() == t.Pkg && !is.Global(v) {
			if byHolder[v] == nil {
				order = append(order, v)
			}
			byHolder[v] = append(byHolder[v], s)
		}
	}
	for _, v := range order {
		group := slices.DeleteFunc(slices.Clone(byHolder[v]), func(s site) bool {
			return t.isAdvised(s.Node) || t.isAdvised(t.grown(s)) || t.isAdvised(s.at.Parent().Node())
		})
		if len(group) == 0 {
			continue
		}
		lead := group[max(0, slices.IndexFunc(group, func(s site) bool { return t.isWarm(s.Node.Pos()) }))]
		a := t.room(v, t.grown(lead), byHolder[v])
		a.what = "adding to " + model.Text(t.grown(lead)) + " may reallocate it"
		for _, s := range group {
			a.also = append(a.also, t.grown(s))
		}
		t.record(lead, a)
	}
}

// growingElement advises on an append to one of the lists in a map.
func (t *tuner) growingElement(s site, element *ast.IndexExpr) {
	isListInMap := is.A[*types.Map](t.Effects.Core(element.X)) && is.A[*types.Slice](t.Effects.Core(element))
	if isListInMap && !t.isAdvised(s.Node) {
		t.record(s, advice{
			rule: regrowRule, what: "adding to " + model.Text(element) + " may reallocate it",
			remedy: "when a key is first stored in " + model.Text(element.X) + ", cut its slice with s[i:i:j] from one that has room for many, at the usual length, " +
				"if lengths vary little and each may keep the memory of the others alive",
		})
	}
}

const ifUnshared = ", if nothing else refers to its memory"

// presize asks for more room at the start. What it says otherwise, if anything, saves a first allocation too.
func presize(remedy, otherwise string) advice {
	return advice{rule: regrowRule, remedy: remedy, presizes: true, otherwise: otherwise}
}

// room says how v, which is or holds e, could have room enough.
func (t *tuner) room(v *types.Var, e ast.Expr, group []site) advice {
	grows := t.TypesInfo.TypeOf(e)
	_, isMap := typed.Core(grows).(*types.Map)
	empty := "[:0]"
	if isMap {
		empty = "clear"
	} else if is.BuilderOrBuffer(grows) {
		empty = "Reset"
	}
	// Reset drops the bytes of a strings.Builder.
	isReusable := !is.Named(grows, "strings", "Builder")
	switch selector, isField := ast.Unparen(e).(*ast.SelectorExpr); {
	case isField && typed.Name(t.TypesInfo.TypeOf(selector.X)) != nil:
		holder := typed.Name(t.TypesInfo.TypeOf(selector.X)).Name()
		reuse := fmt.Sprintf("reuse the %s and empty %s with %s"+ifUnshared, holder, v.Name(), empty)
		if isMap && !v.Exported() {
			return presize("make "+v.Name()+" with its usual size, if it has one and that is well over 8",
				"keep the first few entries in an array of pairs in "+holder+" and search that, if there are seldom more")
		}
		if is.A[*types.Slice](typed.Core(grows)) {
			inArray := fmt.Sprintf("start %s in an array of its usual length in %s, if that is short and no %[2]s is copied; or else ", v.Name(), holder)
			return presize(inArray+"give it its usual size, or "+reuse, inArray+reuse)
		}
		if isReusable {
			return presize(fmt.Sprintf("give %s its usual size where each %s is created, or %s", v.Name(), holder, reuse), reuse)
		}
	case slices.Contains(typed.Inputs(t.Object), v):
		if isMap && !t.Effects.Fixed(v) {
			break // the function makes it
		}
		if !isMap && slices.ContainsFunc(t.Effects.Uses(v), t.readsElements) {
			break // it is an input that the callers have from elsewhere, and not only room for the output
		}
		if !isReusable {
			break // first allocations differ in size as the texts do, so a profile cannot tell them from growth
		}
		where := fmt.Sprintf("where %s comes from, before it reaches %s, ", model.Text(e), t.Object.Name())
		reuse := "reuse one and empty it with " + empty + ifUnshared
		return presize(where+"create it with its usual size, or "+reuse, where+reuse)
	case v.Kind() == types.LocalVar, v.Kind() == types.ResultVar:
		return t.localRoom(v, group)
	}
	return advice{}
}

func (t *tuner) readsElements(u effects.Use) bool {
	kind := u.Ident.ParentEdgeKind()
	_, access := t.Effects.AccessAt(u.Ident.Parent())
	return kind == edge.RangeStmt_X || kind == edge.IndexExpr_X && !access.Has(effects.Written)
}

func isReset(u effects.Use) bool {
	_, method := typed.Method(u.Ident.Parent().Parent().Node())
	return method == "Reset"
}

func (t *tuner) localRoom(v *types.Var, group []site) advice {
	def, ok := t.Effects.Def(v)
	value, _ := t.Effects.Initializer(v)
	repeats := slices.ContainsFunc(group, func(s site) bool { return t.Paths.At(s.Node.Pos()).RepeatsSince(v.Pos()) })
	made, isMade := value.(*ast.CallExpr)
	isMade = isMade && t.Effects.Builtin(made) == "make"
	isNew := value == nil || isMade || is.A[*ast.CompositeLit](value) || t.Effects.Builtin(value) == "new"
	switch {
	case !ok || !repeats && len(group) == 1 && value == nil:
		return advice{} // it gets its first element, and no more
	case is.Named(v.Type(), "bytes", "Buffer") && t.isTemporary(def):
		return advice{rule: regrowRule, remedy: "take " + v.Name() + " from a sync.Pool and call Reset" + t.ifNotKept(def)}
	case is.Named(v.Type(), "strings", "Builder") && slices.ContainsFunc(t.Effects.Uses(v), isReset):
		return advice{rule: regrowRule, remedy: "Reset drops the room of " + v.Name() + ", so in its place note where the next text starts, and slice String from there, " +
			"if a text that lives on may keep the others alive"}
	case is.BuilderOrBuffer(v.Type()):
		return presize("call Grow on "+v.Name()+" once, with enough for all that is usually written, if that can be estimated and takes several writes", "")
	case !isNew:
		return advice{}
	case is.A[*types.Map](typed.Core(v.Type())):
		if !repeats || isMade && len(made.Args) > 1 {
			return advice{}
		}
		return presize("make "+v.Name()+" with its usual size, if that is well over 8", "")
	}
	if isMade && len(made.Args) == 3 && repeats && t.Model.Escapes(made) == model.No {
		if room, constant := typed.Integer(t.TypesInfo, made.Args[2]); constant {
			return advice{rule: growthRule, node: made, remedy: fmt.Sprintf("raise its capacity, which is on the stack, from %d to the longest usual length, if that is more and stays within a few KB", room)}
		}
	}
	hasCapacity := isMade && len(made.Args) == 3
	if hasCapacity && t.coversLoops(made.Args[2], group) {
		return advice{} // it is sized for its input already
	}
	if t.isTemporary(def) {
		return advice{rule: regrowRule, remedy: "take " + v.Name() + " from a sync.Pool, and put it back emptied with [:0]" + t.ifNotKept(def)}
	}
	if hasCapacity {
		return advice{rule: regrowRule, remedy: "raise the capacity that " + v.Name() + " is made with, if it is usually outgrown and the length varies little"}
	}
	return presize("give "+v.Name()+" its usual capacity before the first append, if it usually grows more than once and its length varies little", "")
}

// coversLoops reports whether one loop has an append of one element, the others are in no loop, and
// capacity comes from the length of what that loop ranges over.
func (t *tuner) coversLoops(capacity ast.Expr, appends []site) bool {
	repeated := slices.DeleteFunc(slices.Clone(appends), func(s site) bool { return t.Paths.At(s.Node.Pos()).OwnLoop() == nil })
	if len(repeated) != 1 {
		return false
	}
	loop, isRange := t.Paths.At(repeated[0].Node.Pos()).OwnLoop().(*ast.RangeStmt)
	added, isCall := repeated[0].Node.(*ast.CallExpr)
	if !isRange || !isCall || len(added.Args) != 2 || added.Ellipsis.IsValid() {
		return false
	}
	for n := range ast.Preorder(capacity) {
		if call, ok := n.(*ast.CallExpr); ok && t.Effects.Builtin(call) == "len" && t.Effects.Same(call.Args[0], unsliced(loop.X)) {
			return true
		}
	}
	return false
}
