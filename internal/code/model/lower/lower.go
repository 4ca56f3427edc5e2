// Package lower translates typed syntax into a flow.Body.
//
// It works on syntax, not on SSA, because the compiler decides escape, capture and
// devirtualization on its syntax tree: by variable and by lexical loop, whatever the order of
// assignments.
package lower

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"go/version"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/model/inline"
	"github.com/perflint/perflint/internal/code/model/target"
	"github.com/perflint/perflint/internal/code/paths"
	"github.com/perflint/perflint/internal/code/typed"
)

// A Package holds what lowering needs to know beyond one function.
type Package struct {
	Info      *types.Info
	Layout    *target.Layout
	Estimator *inline.Estimator
	Func      func(*types.Func) *flow.Func
	Paths     *paths.Paths
	// Discard is told of code that is not compiled.
	Discard func(from, to token.Pos)

	typeNames  map[types.Type]string
	methodSets typeutil.MethodSetCache
}

// A lowerer builds one Body.
type lowerer struct {
	*Package
	*flow.Body
	root            ast.Node
	typeParams      *types.TypeParamList
	perIterationVar bool        // loops declare their variables anew for each iteration
	start           token.Pos   // of the function's body
	entry           paths.Place // there

	*frame
	vars    map[*types.Var]*variable
	ordered []*variable
	frames  []*frame
	gotos   map[types.Object]token.Pos // the last goto of each label
	latest  map[types.Object]store
	stored  []types.Object // the keys of latest, oldest first
	looped  []loopedCall
	removed []ast.Node // by the optimizer
	callee  ast.Expr   // of the call being lowered

	inBranch bool // the body of an if or a case is being lowered
}

// A frame is the function or literal being lowered.
type frame struct {
	parent   *frame
	scope    flow.ScopeID
	depth    int32
	returns  *frame // whose results a return statement sets: another for a range-over-func body
	sig      *types.Signature
	results  []*variable
	created  flow.Ending // of the code that creates the literal
	defers   bool        // it is a range-over-func body with a defer statement
	returned bool        // a return statement has been seen
	inReturn int32       // the depth of the return statement being lowered, else 0
	node     ast.Node
	captures []*variable
	captured map[*variable]bool
}

// Function lowers a function that has a body.
func (p *Package) Function(decl *ast.FuncDecl, file *ast.File) *flow.Body {
	l := p.begin(decl, file)
	sig := p.Info.Defs[decl.Name].(*types.Func).Signature()
	l.typeParams = cmp.Or(sig.RecvTypeParams(), sig.TypeParams())
	l.Generic = l.typeParams.Len() > 0
	if sig.Recv() != nil {
		l.parameter(sig.Recv())
	}
	l.start, l.entry = decl.Body.Lbrace, p.Paths.At(decl.Body.Lbrace)
	l.function(sig, decl.Body)
	return l.finish()
}

// Initializer lowers the values of package-level variables.
func (p *Package) Initializer(spec *ast.ValueSpec, file *ast.File) *flow.Body {
	l := p.begin(spec, file)
	for _, value := range l.values(spec.Values, func(i int) types.Type { return p.Info.TypeOf(spec.Names[i]) }, spec) {
		l.Flow(flow.Heap, value, step(flow.StoredGlobal, spec))
	}
	body := l.finish()
	// The linker lays out much of this data, by rules that the model does not follow. Only maps are
	// surely filled at run time.
	for i := range body.Sites {
		if site := &body.Sites[i]; site.Scope == 0 && !l.inMap(site.Source.Owner) {
			site.OnHeap, site.Condition = min(site.OnHeap, flow.Unknown), flow.MayBeStatic
		}
	}
	return body
}

func (l *lowerer) inMap(owner ast.Node) bool {
	lit, ok := owner.(*ast.CompositeLit)
	if ok {
		_, ok = typed.Core(l.Info.TypeOf(lit)).(*types.Map)
	}
	return ok
}

func (p *Package) begin(root ast.Node, file *ast.File) *lowerer {
	v := p.Info.FileVersions[file]
	l := &lowerer{
		Package: p, Body: flow.NewBody(), root: root, frame: &frame{node: root},
		perIterationVar: !version.IsValid(v) || version.Compare(v, "go1.22") >= 0,
		vars:            map[*types.Var]*variable{},
	}
	l.returns = l.frame
	l.Scopes = []flow.Scope{{}}
	return l
}

// function lowers a signature and a body into the current scope.
func (l *lowerer) function(sig *types.Signature, body *ast.BlockStmt) {
	l.sig, l.returns = sig, l.frame
	for param := range sig.Params().Variables() {
		l.parameter(param)
	}
	for result := range sig.Results().Variables() {
		v := l.declare(result, flow.Result)
		l.Cells[v.cell].Rebound = result.Name() != "" && result.Name() != "_"
		l.results = append(l.results, v)
		l.Scopes[l.scope].Results = append(l.Scopes[l.scope].Results, v.cell)
	}
	l.Scopes[l.scope].Big = l.Estimator.Big(body, sig)
	l.block(body.List)
}

func (l *lowerer) parameter(v *types.Var) {
	l.Scopes[l.scope].Params = append(l.Scopes[l.scope].Params, l.declare(v, flow.Parameter).cell)
}

func (l *lowerer) finish() *flow.Body {
	for _, f := range l.frames {
		l.bindCaptures(f)
	}
	for _, v := range l.ordered {
		l.settle(v)
	}
	l.forwardIntoLoops()
	if len(l.removed) > 0 {
		l.markRemoved()
	}
	if len(l.frames) > 0 {
		l.endLiterals()
	}
	return l.Body
}

func step(move flow.Move, node ast.Node) flow.Step { return flow.Step{Move: move, Node: node} }

func (l *lowerer) cell(role flow.Role) flow.ID {
	return l.Add(flow.Cell{Role: role, Scope: l.scope, Depth: l.depth})
}

// join returns a value that holds the pointers of all parts.
func (l *lowerer) join(node ast.Node, parts ...flow.Operand) flow.Operand {
	var whole flow.Operand
	for _, part := range parts {
		if part.Cell != flow.None && whole.Cell == flow.None {
			whole.Cell = l.cell(flow.Temporary)
		}
		l.Flow(whole.Cell, part, step(flow.Enclosed, node))
	}
	return whole
}

// site notes a possible allocation at node and returns it for the caller to refine.
func (l *lowerer) site(kind flow.Kind, cell flow.ID, node ast.Node, t types.Type) *flow.Site {
	l.noteHeld(t)
	l.Sites = append(l.Sites, flow.Site{
		Kind: kind, Cell: cell, Scope: l.scope, OnHeap: flow.Yes, When: l.when(node.Pos()),
		Source: &flow.Source{Node: node, Type: t},
	})
	return &l.Sites[len(l.Sites)-1]
}

// noteHeld notes storage of type t, which may be nil.
func (l *lowerer) noteHeld(t types.Type) {
	if l.Generic && t != nil && l.Layout.Shape(t).Generic {
		l.Holds = true
	}
}

// object creates storage that holds parts, and returns a pointer to it.
func (l *lowerer) object(kind flow.Kind, node ast.Node, t types.Type, parts ...flow.Operand) (flow.Operand, *flow.Site) {
	cell := l.cell(flow.Storage)
	for _, part := range parts {
		l.Flow(cell, part, step(flow.Enclosed, node))
	}
	return flow.Operand{Cell: cell, Derefs: -1}, l.site(kind, cell, node, t)
}

// mayAllocate notes an operation that allocates under a condition, whatever escapes.
func (l *lowerer) mayAllocate(kind flow.Kind, node ast.Node, t types.Type, condition flow.Condition) *flow.Site {
	site := l.site(kind, flow.None, node, t)
	site.OnHeap, site.OnStack, site.Condition = flow.Unknown, flow.Unknown, condition
	return site
}

// limitSize applies what the size of a site's storage decides.
func (l *lowerer) limitSize(site *flow.Site, shape target.Shape, limit int64) {
	switch {
	case shape.Bound > limit:
		site.OnStack, site.Condition = flow.Unknown, flow.TypeArgument
	case shape.Generic:
	case shape.Size == 0:
		site.OnHeap = flow.No
	case shape.Size > limit:
		l.Flow(flow.Heap, flow.Operand{Cell: site.Cell, Derefs: -1}, step(flow.TooLarge, site.Source.Node))
	}
}
