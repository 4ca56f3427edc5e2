package paths

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/cfg"

	"github.com/perflint/perflint/internal/code/is"
)

// A layout divides a unit into regions.
type layout struct {
	*Paths
	outline *outline
	regions []region   // in order of position; of those with one start, the last counts
	jumps   []ast.Stmt // in order of position
	hasGoto bool

	copiesLoopVariables bool // each iteration declares the variables of a for clause anew
}

// A region of the text extends to the start of the next.
type region struct {
	*part
	start token.Pos
	index int // in the order of marking
}

// A part is a block, or an optional operand in one.
type part struct {
	Place
	block    *block
	optional bool // the right operand of && or ||
}

func (p *Paths) lay(u *unit) *layout {
	l := &layout{Paths: p, outline: u.outline, copiesLoopVariables: is.AtLeast(p.info.FileVersions[u.file], "go1.22")}
	l.mark(u.pos, &part{Place: Place{unconditional: true}})
	switch decl := u.decl.(type) {
	case *ast.GenDecl:
		l.node(decl, l.regions[0].part)
	case *ast.FuncDecl:
		if fn, ok := p.info.Defs[decl.Name].(*types.Func); ok && decl.Body != nil {
			g := p.newGraph(decl.Pos(), decl.Body, fn.Signature(), l.outline)
			isMain := fn.Name() == "main" && fn.Pkg().Name() == "main"
			l.function(g, u.pos, Place{Cold: isErrorMethod(fn), Always: true}, isMain || g.doesWork())
		}
	}
	slices.SortFunc(l.regions, func(a, b region) int { return cmp.Or(int(a.start-b.start), a.index-b.index) })
	slices.SortFunc(l.jumps, func(a, b ast.Stmt) int { return cmp.Compare(a.Pos(), b.Pos()) })
	return l
}

func isErrorMethod(fn *types.Func) bool {
	return fn.Name() == "Error" && fn.Signature().Recv() != nil &&
		types.Identical(fn.Signature(), errorInterface.Method(0).Type())
}

func (l *layout) mark(pos token.Pos, r *part) {
	l.regions = append(l.regions, region{r, pos, len(l.regions)})
}

// function lays out g, from start on. If it works and yet can only fail, its last statement counts
// as its normal end.
func (l *layout) function(g *graph, start token.Pos, outer Place, works bool) {
	if entry := g.blocks[0]; works && entry.ends != normally {
		last := slices.MaxFunc(g.order, func(a, b *block) int { return cmp.Compare(a.lastPos(), b.lastPos()) })
		last.canEnd(normally)
	}
	g.findRareEdges()
	warm := g.dominators(func(b *block, i int) bool { return !b.rare[i] && b.succs[i].ends == normally })
	parts, marks := make([]part, len(g.blocks)), 1
	for i, b := range g.blocks {
		parts[i], marks = part{Place: b.place(outer, warm), block: b}, marks+1+len(b.Nodes)
	}
	l.regions = slices.Grow(l.regions, marks)
	l.mark(start, &parts[0])
	for i, b := range g.blocks {
		for _, n := range b.Nodes {
			// A block repeats the target of a receive, which is part of an earlier node.
			if b.Kind != cfg.KindSelectCaseBody || n.Pos() > b.Stmt.(*ast.CommClause).Colon {
				l.mark(n.Pos(), &parts[i])
				l.node(n, &parts[i])
			}
		}
	}
	l.starts(g, parts)
}

func (b *block) lastPos() token.Pos {
	if len(b.Nodes) == 0 {
		return token.NoPos
	}
	return b.Nodes[len(b.Nodes)-1].Pos()
}

// place classifies b, in a function whose body as a whole has the place outer.
func (b *block) place(outer Place, warm *tree) Place {
	g, p := b.graph, outer
	if b.loop != &g.whole {
		p.Loop, p.Within = b.loop.head.Stmt, b.loop.head.Stmt
	}
	p.Fails, p.Exits = b.Live && b.ends <= byError, b.Live && b.ends == byExit
	p.Cold = p.Cold || b.ends != normally || !warm.has(b)
	p.Always = p.Always && !p.Cold && warm.dominates(b, warm.last[&g.whole])
	p.unconditional = !p.Cold && (warm.dominates(b, warm.last[b.loop]) || b.isLoopCondition())
	return p
}

// starts marks where each block begins, which places the keywords and jumps that are in no node.
func (l *layout) starts(g *graph, parts []part) {
	before := func(b *block) *part { // the way into a loop or label
		if len(b.preds) == 0 {
			return &parts[b.Index]
		}
		return &parts[slices.MinFunc(b.preds, func(x, y *block) int { return x.rank - y.rank }).Index]
	}
	untaken := map[ast.Stmt]*part{} // after the tests of a clause
	for i, b := range g.blocks {
		if b.Kind == cfg.KindSwitchNextCase || b.Kind == cfg.KindSelectAfterCase {
			untaken[b.Stmt] = &parts[i]
		}
	}
	// Of statements that end together, the outermost has the first block.
	for i, b := range slices.Backward(g.blocks) {
		r := &parts[i]
		switch b.Kind {
		case cfg.KindIfThen:
			l.mark(b.Stmt.(*ast.IfStmt).Body.Pos(), r)
		case cfg.KindIfElse:
			l.mark(b.Stmt.(*ast.IfStmt).Else.Pos(), r)
		case cfg.KindSwitchCaseBody, cfg.KindSelectCaseBody:
			l.mark(colon(b.Stmt), r)
		case cfg.KindLabel:
			if s, ok := b.Stmt.(*ast.LabeledStmt); ok {
				l.mark(s.Pos(), before(b))
				l.mark(s.Colon, r)
			}
		case cfg.KindRangeBody:
			s := b.Stmt.(*ast.RangeStmt)
			for _, n := range []ast.Node{s.Key, s.Value, s.Body} {
				if n != nil {
					l.mark(n.Pos(), r)
				}
			}
		case cfg.KindForBody:
			s := b.Stmt.(*ast.ForStmt)
			l.mark(s.Body.Pos(), r)
			if init, ok := s.Init.(*ast.AssignStmt); ok && init.Tok == token.DEFINE && l.copiesLoopVariables {
				entry := before(b)
				if s.Cond != nil {
					entry = before(entry.block)
				}
				l.mark(init.Pos(), r)
				l.mark(init.TokPos, entry)
			}
		case cfg.KindUnreachable:
			jump, _ := b.Stmt.(*ast.BranchStmt)
			l.hasGoto = l.hasGoto || jump != nil && jump.Tok == token.GOTO
			l.jumps = append(l.jumps, b.Stmt)
			l.mark(b.Stmt.End(), r)
		case cfg.KindSwitchDone, cfg.KindSelectDone:
			l.markDefault(b.Stmt, untaken)
			l.mark(b.Stmt.End(), r)
		case cfg.KindIfDone, cfg.KindForDone, cfg.KindRangeDone:
			l.mark(b.Stmt.End(), r)
		}
	}
}

// markDefault places the default clause of a type switch or select, which has no block of its own.
func (l *layout) markDefault(s ast.Stmt, untaken map[ast.Stmt]*part) {
	var clauses []ast.Stmt
	switch s := s.(type) {
	case *ast.TypeSwitchStmt:
		clauses = s.Body.List
	case *ast.SelectStmt:
		clauses = s.Body.List
	}
	var fallback ast.Stmt
	var last *part
	for _, clause := range clauses {
		if r, ok := untaken[clause]; ok {
			last = r
		} else {
			fallback = clause
		}
	}
	if fallback != nil && last != nil {
		l.mark(fallback.Pos(), last)
	}
}

func colon(clause ast.Stmt) token.Pos {
	if clause, ok := clause.(*ast.CaseClause); ok {
		return clause.Colon
	}
	return clause.(*ast.CommClause).Colon
}

// node lays out the func literals and the optional operands in a node of a block.
func (l *layout) node(root ast.Node, r *part) {
	if !l.outline.branches(root) {
		return
	}
	ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			l.literal(n, stack, r.Place)
			l.mark(n.End(), r)
			return false
		case *ast.BinaryExpr:
			if is.ShortCircuit(n) {
				right := new(*r)
				right.Always, right.unconditional, right.optional = false, false, true
				l.node(n.X, r)
				l.mark(n.Y.Pos(), right)
				l.node(n.Y, right)
				l.mark(n.End(), r)
				return false
			}
		}
		return true
	})
}

func (l *layout) literal(literal *ast.FuncLit, stack []ast.Node, outer Place) {
	signature, ok := l.info.TypeOf(literal).(*types.Signature)
	if !ok {
		return
	}
	awaited := false
	if n := len(stack); n > 0 {
		if call, ok := stack[n-1].(*ast.CallExpr); ok {
			i := slices.Index(call.Args, ast.Expr(literal))
			awaited = i < 0 && (n == 1 || !is.A[*ast.GoStmt](stack[n-2]))
			outer.Cold = outer.Cold || i >= 0 && l.OfCall(call).Once.Has(i)
		}
	}
	outer.Always, outer.Within = outer.Always && awaited, literal
	g := l.newGraph(literal.Pos(), literal.Body, signature, l.outline)
	l.function(g, literal.Pos()+1, outer, len(literal.Body.List) > 1 || g.doesWork())
}
