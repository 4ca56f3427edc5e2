// Package paths is the analysis of control flow. Within one function it tells which code is on a
// failure path, which repeats and how often, and what runs before what.
//
// Each function and func literal has a graph (graph.go), built on demand. Its failure paths follow
// from what is known of errors (errors.go), of branches (branch.go) and of callees (traits.go), and
// never from a name that the user chose. A layout (layout.go) maps positions to the graph's blocks.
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

	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
)

// Analyzer provides *Paths. It runs on dependencies too, so it does most of its work on demand.
var Analyzer = &analysis.Analyzer{
	Name:       "paths",
	Doc:        "classify the paths through each function",
	Requires:   []*analysis.Analyzer{survey.Analyzer},
	ResultType: reflect.TypeFor[*Paths](),
	FactTypes:  []analysis.Fact{new(Traits)},
	Run:        run,
}

// Paths classifies the code of one package. It is safe for concurrent use.
type Paths struct {
	pass  *analysis.Pass
	info  *types.Info
	units []*unit // in order of position

	solver  solver
	loaded  map[types.Object]*survey.Loaded
	written *survey.Table // the package-level variables that change
	survey  *survey.Survey
}

// A unit is a top-level function or declaration of variables.
type unit struct {
	decl     ast.Decl
	file     *ast.File
	pos, end token.Pos
	outline  *outline

	once   sync.Once
	layout *layout
}

// A Place describes a position relative to the top-level function around it.
//
// A func literal's body is repeated by the loop that creates the literal. It is Always only if the
// literal is called or deferred on the spot. The keyword of a loop or literal lies outside it.
type Place struct {
	// Cold is for ranking: the code handles a failure, leads to one, or runs only once.
	Cold bool
	// Fails is certain: on every path from here the innermost function or func literal itself
	// panics, exits or returns an error that is not nil. It implies Cold.
	Fails bool
	// Exits is Fails by a panic or an exit alone, which a caller cannot drop as it can an error.
	Exits bool

	Always bool     // on every path through the function that is not cold
	Loop   ast.Node // the innermost loop that repeats the position, or nil; a LabeledStmt for goto
	Within ast.Node // Loop, or the innermost func literal if that is nearer, or nil

	unconditional bool
}

// Unconditional reports whether the position runs on every normal iteration or call of Within, or
// of the function if Within is nil.
func (p Place) Unconditional() bool { return p.unconditional }

// OwnLoop returns Loop, unless a func literal lies between it and the position.
func (p Place) OwnLoop() ast.Node {
	if p.Within != p.Loop {
		return nil
	}
	return p.Loop
}

// RepeatsSince reports whether a loop that starts after pos repeats the position, so that its
// iterations share a variable that is declared at pos.
func (p Place) RepeatsSince(pos token.Pos) bool { return p.Loop != nil && p.Loop.Pos() > pos }

func run(pass *analysis.Pass) (any, error) {
	p := &Paths{pass: pass, info: pass.TypesInfo, loaded: map[types.Object]*survey.Loaded{}}
	p.solver = solver{traits: map[types.Object]Traits{}, pending: map[types.Object]*derivation{}}
	p.survey = pass.ResultOf[survey.Analyzer].(*survey.Survey)
	p.written = p.survey.Table("paths.written", p.noteWrittenErrors)
	var declared []types.Object
	for _, file := range pass.Files {
		for _, decl := range file.Decls {
			if group, ok := decl.(*ast.GenDecl); !ok || group.Tok == token.VAR {
				u := p.newUnit(decl, file)
				p.units = append(p.units, u)
				for name, derive := range p.derivations(u) {
					obj := p.info.Defs[name]
					p.solver.add(obj, func() Traits { return derive(obj) })
					declared = append(declared, obj)
				}
			}
		}
	}
	slices.SortFunc(p.units, byPosition)
	for _, obj := range declared { // settling all traits now leaves nothing to lock later
		p.ExportFact(obj)
	}
	return p, nil
}

func (p *Paths) newUnit(decl ast.Decl, file *ast.File) *unit {
	return &unit{decl: decl, file: file, pos: decl.Pos(), end: decl.End(), outline: p.outline(decl)}
}

func byPosition(a, b *unit) int { return cmp.Compare(a.pos, b.pos) }

// At classifies pos.
func (p *Paths) At(pos token.Pos) Place { return p.regionAt(pos).Place }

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
	u := p.unitAt(pos)
	if u == nil {
		return &layout{regions: []region{{part: new(part)}}}
	}
	u.once.Do(func() { u.layout = p.lay(u) })
	return u.layout
}

func (p *Paths) regionAt(pos token.Pos) region {
	regions := p.layoutAt(pos).regions
	return regions[sort.Search(len(regions), func(i int) bool { return regions[i].start > pos })-1]
}

func (p *Paths) object(e ast.Expr) types.Object { return typed.Object(p.info, e) }
