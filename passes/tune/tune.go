// Package tune defines the tune check. See doc.md.
package tune

import (
	"cmp"
	_ "embed"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// New returns the tune check. It leaves alone each allocation for which one of checks has a remedy.
func New(checks ...*analysis.Analyzer) *analysis.Analyzer {
	return check.New("tune", doc, run, checks...)
}

var (
	chunkRule   = finding.Declare("tune/chunk", "one of many small objects or strings is allocated by itself")
	scratchRule = finding.Declare("tune/scratch", "storage that serves only one call is on the heap")
	resultRule  = finding.Declare("tune/result", "a callee allocates a result that its caller does not keep as it is")
	growthRule  = finding.Declare("tune/growth", "a local slice or map starts with too little room")
	regrowRule  = finding.Declare(finding.Regrown, "storage that could keep its room is measured to grow")
	lazyRule    = finding.Declare("tune/lazy", "something is made that the usual call does not need")
	boxRule     = finding.Declare("tune/box", "a value is boxed where it could keep its type, or has a box already")
	closureRule = finding.Declare("tune/closure", "a closure is allocated where a struct could hold what it captures")
	memoRule    = finding.Declare("tune/memo", "a result is computed again from fields, keys or types that may not have changed")
	libraryRule = finding.Declare("tune/library", "a library function allocates more than this use of it needs")
)

// A tuner advises on one function.
type tuner struct {
	*check.Pass
	*model.Function
	advised map[line][]claim
	mutable *survey.Table         // see noteMutable
	owner   *types.Var            // the struct that could hold storage from call to call, or nil
	many    map[*types.Named]bool // caches isOneOfMany
}

// A claim is code that another check has a remedy for, or that the user ignores.
type claim struct {
	finding.Span
	reach reach
}

// A reach says which allocations in its span a claim stands for.
type reach uint8

const (
	whatGrows  reach = iota // the slice, map or builder that the code adds to, and not what it adds
	unlessKept              // any, but the remedy is of no use for what is kept
	allWithin
)

func reachOf(f finding.Finding) reach {
	switch {
	case f.Ignored:
	case slices.Contains([]finding.Rule{"prealloc/buffer", "prealloc/builder", "prealloc/estimate", "prealloc/growth", "prealloc/map", "prealloc/slice"}, f.Rule):
		return whatGrows
	case !f.Remedy.Proven && slices.Contains([]finding.Rule{"escape/literal", "escape/result", "escape/variable"}, f.Rule):
		return unlessKept
	}
	return allWithin
}

type line struct {
	file   string
	number int
}

// A site is an allocation with its place in the syntax.
type site struct {
	model.Allocation
	at inspector.Cursor
}

// An advice is what a rule says of a site. The zero value says nothing.
type advice struct {
	rule              finding.Rule
	what, why, remedy string
	node              ast.Node // if it is not the site's
	also              []ast.Node
	bytes             int64 // of the object that a callee makes, if that is known

	presizes  bool // see finding.Remedy
	otherwise string
}

func run(p *check.Pass) {
	var advised map[line][]claim
	mutable := p.Survey.Table("mutable fields", func(note survey.Noter) { noteMutable(p, note) })
	for f := range p.Functions() {
		if f.Object == nil || !mayBeShown(p, f.Syntax.(*ast.FuncDecl)) {
			continue
		}
		if advised == nil {
			advised = advisedSpans(p.Others())
		}
		t := &tuner{Pass: p, Function: f, advised: advised, mutable: mutable, many: map[*types.Named]bool{}}
		t.owner = t.findOwner()
		t.tune()
	}
}

// mayBeShown reports whether anyone can see advice on decl. A caller's directive can make it hot too,
// and what a run shows then must not depend on whether an earlier one asked for notes.
func mayBeShown(p *check.Pass, decl *ast.FuncDecl) bool {
	if p.Settings.NamesHotCode() || p.WantsNotes(decl.Pos()) {
		return true
	}
	return decl.Body != nil && p.IsHot(decl.Body.Lbrace)
}

func advisedSpans(others []finding.Finding) map[line][]claim {
	const mostLines = 20 // a longer span holds much that its finding is not about
	advised := map[line][]claim{}
	for _, f := range others {
		if f.Remedy.Text == "" && !f.Ignored {
			continue
		}
		for _, span := range append([]finding.Span{f.Span}, f.Also...) {
			for n := span.Start.Line; n <= min(span.End.Line, span.Start.Line+mostLines); n++ {
				advised[line{span.File, n}] = append(advised[line{span.File, n}], claim{span, reachOf(f)})
			}
		}
	}
	return advised
}

// isAdvised reports whether another finding stands for the growth at n.
func (t *tuner) isAdvised(n ast.Node) bool { return t.isClaimed(n, whatGrows) }

// isClaimed reports whether a claim of at least the given reach is on n.
func (t *tuner) isClaimed(n ast.Node, least reach) bool {
	own := finding.SpanOf(t.Fset, n.Pos(), n.End())
	return t.Directives.Ignores("alloc/site", n.Pos()) || t.Directives.Ignores("alloc/call", n.Pos()) ||
		slices.ContainsFunc(t.advised[line{own.File, own.Start.Line}], func(other claim) bool {
			return other.reach >= least && !isBefore(own.Start, other.Start) && isBefore(own.Start, other.End)
		})
}

func isBefore(a, b finding.Position) bool {
	return a.Line < b.Line || a.Line == b.Line && a.Column < b.Column
}

func (t *tuner) tune() {
	sites := t.sites()
	t.memo(sites)
	t.unchanged(sites)
	var growing []site
	for _, s := range sites {
		switch {
		case t.grown(s) != nil:
			growing = append(growing, s)
		case t.isClaimed(s.Node, allWithin), idiom.IsRefill(t.Pass, s.at):
		case t.isClaimed(s.Node, unlessKept):
			if s.Call == nil && (s.Kind == flow.Literal || s.Kind == flow.Variable) && t.Paths.At(s.Node.Pos()).OwnLoop() == nil {
				t.record(s, firstAdvice(s, t.pointerInMap, t.options, t.addressedInBranch, t.returnedAtTimes, t.chunk))
			}
		default:
			t.record(s, t.advise(s))
		}
	}
	t.growth(growing)
}

// sites lists the function's allocations in source order, with one for each call.
func (t *tuner) sites() (sites []site) {
	byNode := map[ast.Node][]model.Allocation{}
	for a := range t.Inventory() {
		if a.Call == nil && a.Kind == flow.Variable {
			def, ok := t.Effects.Def(a.Site.Source.Var)
			if !ok {
				continue // the compiler or a type switch declares it
			}
			a.Node = def.Node()
		}
		isCall := func(other model.Allocation) bool { return other.Call != nil }
		if i := slices.IndexFunc(byNode[a.Node], isCall); i < 0 || a.Call == nil {
			byNode[a.Node] = append(byNode[a.Node], a)
		} else if first := &byNode[a.Node][i]; model.MoreTelling(&a.Alloc, &first.Alloc) {
			*first = a
		}
	}
	decl, ok := t.Inspector.Root().FindNode(t.Syntax)
	if !ok || len(byNode) == 0 {
		return nil
	}
	for c := range decl.Preorder() {
		for _, a := range byNode[c.Node()] {
			sites = append(sites, site{a, c})
		}
	}
	return sites
}

// advise returns the advice of the first rule that has any.
func (t *tuner) advise(s site) advice {
	var rules []func(site) advice
	switch {
	case s.Call != nil:
		rules = append(rules, t.perType, t.stringAgain, t.ofFields, t.library, t.key, t.intermediate, t.keptText, t.result, t.part, t.foreign)
	case s.Kind == flow.Literal, s.Kind == flow.Variable:
		rules = append(rules, t.lazyMap, t.pointerInMap, t.options, t.addressedInBranch, t.returnedAtTimes, t.scratch, t.copyOfInput, t.part, t.chunk, t.chunkInLoop, t.replaced)
	case s.Kind == flow.Text:
		rules = append(rules, t.extendedField, t.ofFields, t.key, t.intermediate, t.scratchText, t.chunkText, t.keptText)
	case s.Kind == flow.Growth:
		rules = append(rules, t.scratchCopy)
	case s.Kind == flow.Box:
		rules = append(rules, t.boxedAgain, t.boxedToSort, t.boxedToReflect, t.boxedKey, t.ofFields, t.boxedField, t.unusedOperands, t.boxedArgument, t.boxedResult, t.boxedFromField, t.boxedStruct)
	case s.Kind == flow.Variadic:
		rules = append(rules, t.unusedOperands)
	case s.Kind == flow.Closure, s.Kind == flow.MethodValue:
		rules = append(rules, t.closure, t.nextState, t.closureInField)
	}
	return firstAdvice(s, rules...)
}

func firstAdvice(s site, rules ...func(site) advice) advice {
	for _, rule := range rules {
		if a := rule(s); a.remedy != "" {
			return a
		}
	}
	return advice{}
}

func (t *tuner) record(s site, a advice) {
	if a.remedy == "" {
		return
	}
	cost := check.Cost{
		Rule: a.rule, Node: t.Brief(cmp.Or(a.node, s.Node)), Cause: model.Head(s.Node), Also: a.also,
		What: a.what, Why: a.why, Subject: model.Text(s.Node),
		Remedy: finding.Remedy{Text: a.remedy, Clarity: finding.Obscure, Presizes: a.presizes, Otherwise: a.otherwise},
		Price:  check.Allocating(1, a.bytes),
	}
	if s.Call == nil {
		cost.Price = check.Allocating(1, t.Size(s.Site))
		if call, ok := s.Site.Source.Owner.(*ast.CallExpr); ok && s.Kind == flow.Box {
			cost.Cause = call
		}
	}
	if a.what == "" {
		cost.What = t.Model.Label(s.Site) + " is allocated"
		if t.Graph.Escapes(s.Site.Cell) == model.Yes {
			reason := t.Explain(s.Site.Cell)
			cost.Why, cost.Related = reason.Text, reason.Path
		}
	}
	t.Record(cost)
}

// hasBody reports whether fn, which may be nil, has a body in this package that advice can rest on.
func (t *tuner) hasBody(fn *types.Func) bool {
	if fn == nil || fn.Pkg() != t.Pkg {
		return false
	}
	return t.Survey.BodyFor(t.Syntax.Pos(), fn) != nil
}

// isWarm reports whether pos is on a path that neither fails nor runs only once.
func (t *tuner) isWarm(pos token.Pos) bool { return !t.Paths.At(pos).Cold }
