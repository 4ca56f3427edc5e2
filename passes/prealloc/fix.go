package prealloc

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"math/bits"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	machine "github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A reservation is a plan with the edits that make room for it.
type reservation struct {
	*checker
	plan
	fix    *rewrite.Fix
	before []string // statements for the place before the run
}

// remedy returns the advice for a plan, and a fix if that needs no condition.
func (c *checker) remedy(p plan) (finding.Remedy, *analysis.SuggestedFix) {
	r := &reservation{checker: c, plan: p, fix: c.src.Fix(p.first, "Reserve room for "+p.life.String())}
	r.findConditions()
	r.nameOperand()
	advice := r.makeRoom()
	if advice != "" && len(r.before) > 0 {
		advice += ", after " + r.before[0]
	}
	return offer(r.fix, advice, r.clarity())
}

// clarity judges the edits that makeRoom has made.
func (r *reservation) clarity() finding.Clarity {
	isPlainLength := len(r.reads) == 1 && r.count.String() == r.lengthOf(r.reads[0]).String()
	isField, needsVariable := len(r.path) > 0, len(r.before) > 0
	if hasLongGuard := r.guard != "" && !isPlainLength; isField || needsVariable || hasLongGuard {
		return finding.Obscure
	}
	return finding.Longer
}

func (r *reservation) isMap() bool { return is.A[*types.Map](r.Effects.Core(r.expr)) }

// findConditions notes the cases in which the reservation would be noticed, or would not pay.
func (r *reservation) findConditions() {
	if r.condition != "" {
		r.fix.Unless(r.condition)
	}
	if r.isMap() {
		if !r.keysDiffer(r.plan) {
			r.fix.Unless("many keys repeat")
		}
		isShared := has(between(r.all, token.NoPos, r.run().End()), shares, probes) || r.exposed(r.life)
		if isShared && r.callsOut() {
			r.fix.Unless("other code deletes from " + r.life.String() + " meanwhile")
		}
		return
	}
	run, name := r.run(), r.life.String()
	if !r.isFinal(r.life, run.End()) {
		r.fix.Unless(outgrowsCount)
	}
	// The first few elements are on the stack, where Grow never puts them.
	if r.length == 0 && r.filledBefore() {
		r.fix.Unless("it usually has only a few elements")
	}
	if r.startsEmpty() && r.entrySize(r.expr) <= stackBuffer && r.mayBeDropped() {
		r.fix.Unless("it is often dropped with only a few elements")
	}
	r.mindStack()
	r.mindClearing()
	if r.inherited {
		r.fix.Unless("another slice uses its spare capacity")
	}
	if r.exposed(r.life) && r.callsOut() {
		r.fix.Unless("other code uses " + name + " meanwhile")
	}
	// Until its first element arrives, the slice is no longer nil.
	seenByName := has(between(r.all, run.Pos(), run.End()), testsNil, returns, shares)
	seenUnnamed := r.exposed(r.life) || r.root.Kind() == types.ResultVar && r.Paths.ReturnsUnnamed(run)
	if r.keepsNil() && (seenByName || seenUnnamed || r.goesOn) {
		r.fix.Unless("a failure must leave " + name + " nil")
	}
}

// mindStack notes that a make of constant size may lie in the frame, which a call pays for on any path.
func (r *reservation) mindStack() {
	const large = 1024
	bytes := r.constant * r.entrySize(r.expr)
	if !r.isConstant() || bytes > machine.MaxStackObject || r.exposed(r.life) {
		return
	}
	r.fix.TakesStack(bytes)
	if bytes > large && !r.Paths.At(r.first.Node().Pos()).Always {
		r.fix.Unless("most calls do not get here, since each would have that much stack")
	}
}

// mindClearing notes that make clears elements without pointers, which append does not. A loop takes longer than
// that anyway, and a few more elements spare a copy of the rest. Appends of whole slices may not win it back.
func (r *reservation) mindClearing() {
	element := r.Effects.Core(r.expr).(*types.Slice).Elem()
	if !r.loop.Valid() && !r.isConstant() && !r.Model.Layout.Shape(element).Pointers {
		r.fix.Unless("it often has hundreds of kilobytes, which make clears and append does not")
	}
}

// callsOut reports whether the run calls anything that could look at the target.
func (r *reservation) callsOut() bool {
	for n := range ast.Preorder(r.run()) {
		if call, ok := n.(*ast.CallExpr); ok && !r.TypesInfo.Types[call.Fun].IsType() && r.Effects.Builtin(call) == "" {
			if fn := typeutil.StaticCallee(r.TypesInfo, call); fn == nil || !effects.Calculates(fn) {
				return true
			}
		}
	}
	return false
}

// nameOperand gives what the loop ranges over a variable, if it cannot be evaluated twice.
func (r *reservation) nameOperand() {
	if r.canRepeat(r.count) {
		return
	}
	if loop, ok := r.loop.Node().(*ast.RangeStmt); ok && !is.Basic(r.Effects.Core(loop.X), types.IsInteger) {
		name, declaration := r.fix.NameOperand(loop)
		r.fix.Replace(loop.X, name)
		r.before = []string{declaration}
		r.terms = slices.Clone(r.terms)
		r.terms[0] = strings.Replace(r.terms[0], r.lengthOf(loop.X).terms[0], "len("+name+")", 1)
	}
}

// maxUnused is the most bytes that a fix reserves for a loop that may stop at once.
const maxUnused = 4096

// elementsIn returns the largest power of two of elements of a size that fit in so many bytes.
func elementsIn(bytes, size int64) int64 {
	return int64(1) << bits.Len64(uint64(bytes/max(size, 1))) / 2
}

// step returns the most elements within maxUnused from which a longer slice grows on as it did before.
func (r *reservation) step() int64 {
	slice, ok := r.Effects.Core(r.expr).(*types.Slice)
	if !ok || !r.startsEmpty() {
		return 0
	}
	var adds []count
	for _, m := range fillsIn(r.life, r.run()) {
		n, _ := r.added(m.Node().(*ast.AssignStmt))
		adds = append(adds, n)
	}
	return r.stepWithin(maxUnused, slice.Elem(), adds)
}

// bound keeps the count within maxUnused.
func (r *reservation) bound() {
	size := r.entrySize(r.expr)
	if r.isMap() {
		size *= 4 // a table has up to twice the slots that it is asked for, and more than its entries in each
	}
	limit := elementsIn(maxUnused, size)
	if r.isConstant() && r.constant <= limit {
		return
	}
	if !r.isMap() {
		limit = r.step()
	}
	switch isUseless := limit <= 1 || r.isMap() && (r.mayFail || limit <= smallMap); {
	case isUseless || !r.src.Allows(r.first.Node().Pos(), "go1.21"):
		r.fix.Unless("the loop often stops early")
	default:
		text := r.count.String()
		if r.mayWrap {
			text = r.fix.Builtin("max") + "(" + text + ", 0)"
		}
		r.terms, r.constant = []string{fmt.Sprintf("%s(%s, %d)", r.fix.Builtin("min"), text, limit)}, 0
	}
}

// makeRoom makes the edits, and returns them as advice.
func (r *reservation) makeRoom() string {
	for _, name := range r.builtins {
		r.fix.Builtin(name)
	}
	name, total, isPositive := r.src.Text(r.expr), r.count.String(), r.isPositive()
	if r.mayFail || r.mayPanic {
		r.bound()
	}
	// A slice that is sure to get an element need not start as nil.
	getsElement := isPositive && !r.mayFail
	if r.keepsNil() && isPositive {
		r.fix.DependsOn(r.run())
	}
	mayCreate := r.startsEmpty() && (!r.keepsNil() || getsElement)
	switch {
	case r.size != nil && r.Effects.CanRepeat(r.size) && r.editable() && r.dropGuard():
		return r.addCapacity()
	case r.size != nil && !r.loop.Valid():
		return "" // Grow would allocate as append does
	case mayCreate && r.editable() && r.dropGuard():
		r.fix.At(r.start).Builtin("make")
		r.setStart(r.fix, r.life, r.made())
		return "create it with " + r.made()
	case mayCreate && r.relocatable() && r.dropGuard():
		r.fix.DeleteParagraph(r.start)
		r.fix.InsertBefore(r.first, append(r.before, name+" := "+r.made())...)
		return "create it with " + r.made()
	case r.isMap():
		return "" // a second map would cost more
	case r.startsEmpty() && !r.exposed(r.life):
		if r.guard == "" && !isPositive {
			r.guard = total + " > 0"
		}
		return r.insert(name + " = " + r.made())
	}
	// Grow takes one step for a short slice, as append would. For a long one it may skip the step that was enough.
	if r.mayBeLong() {
		r.fix.Unless("it already has hundreds of elements")
	}
	r.fix.Require("go1.21")
	return r.insert(fmt.Sprintf("%s = %s(%[1]s, %[3]s)", name, r.fix.Qualified("slices", "Grow"), r.count))
}

// mayBeLong reports whether the slice may have left the capacities that append doubles when the run starts.
func (r *reservation) mayBeLong() bool {
	const doubled = 128
	length, known := int64(r.length), true
	if r.size != nil {
		length, known = typed.Integer(r.TypesInfo, r.size)
	}
	return !r.inherited && (!known || length > doubled || r.length > 0 && r.filledBefore())
}

// addCapacity extends a call of make that gives only a length.
func (r *reservation) addCapacity() (advice string) {
	if r.TypesInfo.Types[r.size].Value != nil && r.Model.Escapes(r.value) != model.Yes && !r.isPositive() {
		r.fix.Unless("often nothing is appended") // it would leave the stack
	}
	var length count
	if n, ok := typed.Integer(r.TypesInfo, r.size); ok && is.A[*ast.BasicLit](r.size) {
		length.constant = n
	} else {
		length.terms = []string{r.asInt(&length, r.size)}
	}
	r.fix.At(r.start).Insert(r.size.End(), ", "+length.plus(r.count).String())
	for _, name := range slices.Concat(length.builtins, r.builtins) {
		r.fix.Builtin(name)
	}
	return "give make the capacity " + length.plus(r.count).String()
}

// insert puts stmt before the run, under the guard.
func (r *reservation) insert(stmt string) (advice string) {
	advice = "first do " + stmt
	if r.guard != "" {
		advice, stmt = "first do if "+r.guard+" { "+stmt+" }", "if "+r.guard+" {\n\t"+stmt+"\n}"
	}
	r.fix.InsertBefore(r.first, append(r.before, stmt)...)
	return advice
}

// dropGuard reports whether the count is now safe to use without a guard.
func (r *reservation) dropGuard() bool {
	if r.guard == "" {
		return true
	}
	pos := r.first.Node().Pos()
	if r.mayWrap || !r.src.Allows(pos, "go1.21") || !r.fix.Sees(types.Universe.Lookup("max")) {
		return false
	}
	r.terms, r.constant, r.guard = []string{"max(" + r.count.String() + ", 0)"}, 0, ""
	return true
}

// made spells the call of make that has the room.
func (r *reservation) made() string {
	length := ", 0, "
	if r.isMap() {
		length = ", "
	}
	return r.fix.Builtin("make") + "(" + r.typeText(r.fix, r.life) + length + r.count.String() + ")"
}

// editable reports whether the first value can have the room: the run is sure to follow, and its
// count is known there.
func (r *reservation) editable() bool {
	start, first := r.start.Node(), r.first.Node()
	if r.value == nil && !r.standsAlone(r.life) {
		return false // there is neither a value nor a statement to replace
	}
	if r.first.Parent() != r.block || effects.TooLong(start.Pos(), first.Pos()) {
		return false
	}
	var past []ast.Node
	if !r.standsAlone(r.life) {
		past = append(past, start)
	}
	for _, stmt := range effects.Following(r.start, first.Pos()-1).List {
		past = append(past, stmt)
	}
	seenNil := r.isNil && has(between(r.all, start.End(), first.Pos()), testsNil, returns, shares)
	mayBeRejected := r.dwarfsInput(r.entrySize(r.expr)) && slices.ContainsFunc(past, func(n ast.Node) bool { return r.canPanic(n) })
	return !seenNil && !mayBeRejected && r.Paths.AlwaysFollows(start.Pos(), first.Pos()) && r.canMove(r.count, past...)
}

// relocatable reports whether the declaration can move down to the run.
func (r *reservation) relocatable() bool {
	isUnused := r.first.Parent() == r.block && r.after[0].pos() >= r.first.Node().Pos()
	isOwnStatement := r.declares && r.standsAlone(r.life)
	return isOwnStatement && isUnused && !r.src.Commented(r.start)
}
