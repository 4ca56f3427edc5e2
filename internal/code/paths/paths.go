// Package paths tells, within one function, which code is on a failure path, which repeats and
// which runs on every normal call.
//
// A function is read twice. A backward pass (reach.go) finds the outcomes that each statement can
// lead to. A forward pass (walk.go) turns them into sorted regions, which At searches.
package paths

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"sort"
	"sync"

	"golang.org/x/tools/go/analysis"
)

// Analyzer provides *Paths. It runs on dependencies too, so it does most of its work on demand.
var Analyzer = &analysis.Analyzer{
	Name:       "paths",
	Doc:        "classify the paths through each function",
	ResultType: reflect.TypeFor[*Paths](),
	FactTypes:  []analysis.Fact{new(Traits)},
	Run:        run,
}

// Paths classifies the code of one package. It is safe for concurrent use.
type Paths struct {
	pass  *analysis.Pass
	info  *types.Info
	units []*unit // in order of position
	funcs map[*types.Func]*unit
}

// A unit is a top-level function or declaration of variables.
type unit struct {
	decl     ast.Decl
	file     *ast.File
	pos, end token.Pos

	visited bool // traits are known, or are being worked out further up the stack
	traits  Traits

	once   sync.Once
	layout *layout
}

// A Place describes a position relative to the top-level function around it.
//
// A func literal's body is repeated by the loop that creates the literal. It is Always only if the
// literal is called or deferred on the spot. The keyword of a loop or literal lies outside it.
type Place struct {
	Cold   bool     // on a path that ends in a panic, an exit or a non-nil error, or that runs once
	Always bool     // on every path through the function that is not cold
	Loop   ast.Node // the innermost loop that repeats the position, or nil; a LabeledStmt for goto

	// Within is Loop, or the innermost func literal if that is nearer, or nil.
	Within ast.Node
	// Forks counts the branches that lead here from the start of Within, or of the function.
	// A branch whose alternatives are all cold does not count.
	Forks int
	// Guarded says that an earlier return, break or continue that is not cold can skip the position.
	Guarded bool
	// Branch is the innermost branch in Within, or what follows such an early exit, or nil.
	Branch *Branch
}

// A Branch is code that runs together, and only if Outer does.
type Branch struct{ Outer *Branch }

// Unconditional reports whether the position runs on every normal turn or call of Within, or of
// the function if Within is nil.
func (p Place) Unconditional() bool { return !p.Cold && p.Forks == 0 && !p.Guarded }

// A Pace says what limits the rate of a loop.
type Pace uint8

const (
	Busy    Pace = iota // only its own work
	Waiting             // every turn receives from a channel
	Sifting             // it skips some items, and is Slow for the rest: in its Guarded part
	Brief               // it runs a few constant times, or again only after a failure
	Slow                // every turn sleeps, starts a process or does file or network set-up
)

func run(pass *analysis.Pass) (any, error) {
	p := &Paths{pass: pass, info: pass.TypesInfo, funcs: map[*types.Func]*unit{}}
	var funcs []*types.Func
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); ok && group.Tok != token.VAR {
				continue
			}
			u := &unit{decl: decl, file: file, pos: decl.Pos(), end: decl.End()}
			p.units = append(p.units, u)
			if decl, ok := decl.(*ast.FuncDecl); ok {
				if fn, ok := p.info.Defs[decl.Name].(*types.Func); ok {
					p.funcs[fn] = u
					funcs = append(funcs, fn)
				}
			}
		}
	}
	slices.SortFunc(p.units, func(a, b *unit) int { return cmp.Compare(a.pos, b.pos) })
	// Settling all traits now, in a fixed order, keeps answers about recursive functions
	// independent of who asks first, and leaves nothing to lock later.
	for _, fn := range funcs {
		if traits := p.Of(fn); fn.Exported() && traits != (Traits{}) {
			pass.ExportObjectFact(fn, new(traits))
		}
	}
	return p, nil
}

// At classifies pos.
func (p *Paths) At(pos token.Pos) Place {
	if l := p.layoutAt(pos); l != nil {
		return l.at(pos)
	}
	return Place{}
}

// Pace classifies a loop that At returned.
func (p *Paths) Pace(loop ast.Node) Pace { return p.layoutAt(loop.Pos()).paces[loop] }

// Decl returns the top-level function or declaration of variables around pos, or nil.
func (p *Paths) Decl(pos token.Pos) ast.Decl {
	if u := p.unitAt(pos); u != nil {
		return u.decl
	}
	return nil
}

func (p *Paths) unitAt(pos token.Pos) *unit {
	i := sort.Search(len(p.units), func(i int) bool { return p.units[i].end > pos })
	if i == len(p.units) || pos < p.units[i].pos {
		return nil
	}
	return p.units[i]
}

func (p *Paths) layoutAt(pos token.Pos) *layout {
	if u := p.unitAt(pos); u != nil {
		return p.layoutOf(u)
	}
	return nil
}

func (p *Paths) layoutOf(u *unit) *layout {
	u.once.Do(func() { u.layout = p.lay(u) })
	return u.layout
}
