package paths

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/cfg"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// A graph is the control-flow graph of one function or func literal.
type graph struct {
	*Paths
	start     token.Pos
	body      *ast.BlockStmt
	signature *types.Signature
	outline   *outline

	recovered []types.Object // variables that hold the result of recover
	levels    []types.Object // variables that say whether a log level is on
	recovers  bool           // a deferred call may stop a panic

	blocks []*block // by cfg index
	order  []*block // the live ones, in reverse postorder
	loops  map[ast.Node]*loop
	whole  loop // stands for the function, as the outermost loop

	once sync.Once
	tree *tree // see all
}

type block struct {
	*cfg.Block
	graph        *graph
	succs, preds []*block
	rank         int   // in graph.order
	loop         *loop // the innermost that repeats it

	cond         ast.Expr    // see condition
	nonNil       errorSet    // on entry
	cleared, set errorSet    // by its nodes
	learned      [2]errorSet // by successor
	rare         [2]bool     // by successor: the edge is seldom taken
	ends         ending      // the best that can follow
}

// A loop is a cycle of the graph.
type loop struct {
	head  *block
	outer *loop
}

// An ending is how a path can end. The order is from worst to best.
type ending uint8

const (
	byExit        ending = iota // a panic or an exit
	byError                     // an error that is sure not to be nil
	byLikelyError               // an error that is not nil unless something unusual clears it
	normally
)

func (p *Paths) newGraph(start token.Pos, body *ast.BlockStmt, signature *types.Signature, o *outline) *graph {
	g := &graph{Paths: p, start: start, body: body, signature: signature, outline: o, loops: map[ast.Node]*loop{}}
	blocks := cfg.New(body, func(call *ast.CallExpr) bool { return !p.NeverReturns(call) }).Blocks
	storage := make([]block, len(blocks))
	g.blocks = make([]*block, len(blocks))
	for i, b := range blocks {
		storage[i] = block{Block: b, graph: g, loop: &g.whole}
		g.blocks[i] = &storage[i]
	}
	edges := make([]*block, 4*len(blocks)) // room for two each way, which few blocks exceed
	for i, b := range g.blocks {
		b.succs, b.preds = edges[4*i:4*i:4*i+2], edges[4*i+2:4*i+2:4*i+4]
	}
	for _, b := range g.blocks {
		for _, succ := range b.Succs {
			next := g.blocks[succ.Index]
			if b.succs = append(b.succs, next); b.Live {
				next.preds = append(next.preds, b)
			}
		}
	}
	g.whole.head = g.blocks[0]
	g.scan()
	g.sort()
	g.findLoops()
	g.findEndings()
	return g
}

// scan notes what the blocks alone do not say.
func (g *graph) scan() {
	tags := map[ast.Stmt]ast.Expr{} // by clause of an expression switch; nil if it has none
	for _, b := range g.blocks {
		if s, ok := b.Stmt.(*ast.SwitchStmt); ok {
			for _, clause := range s.Body.List {
				tags[clause] = s.Tag
			}
		}
	}
	for _, b := range g.blocks {
		b.cond = b.condition(tags)
		for _, n := range b.Nodes {
			switch n := n.(type) {
			case *ast.AssignStmt:
				if g.callsBuiltin(n.Rhs[0], "recover") {
					g.recovered = append(g.recovered, g.object(n.Lhs[0]))
				}
				if n.Tok == token.DEFINE && len(n.Lhs) == 1 && known(typed.Callee(g.info, n.Rhs[0])) == asksLogLevel {
					g.levels = append(g.levels, g.object(n.Lhs[0]))
				}
			case *ast.DeferStmt:
				g.recovers = g.recovers || g.mayRecover(n.Call)
			}
		}
	}
}

func (g *graph) sort() {
	seen := make([]bool, len(g.blocks))
	g.order = make([]*block, 0, len(g.blocks))
	var visit func(*block)
	visit = func(b *block) {
		if !seen[b.Index] {
			seen[b.Index] = true
			for _, next := range slices.Backward(b.succs) {
				visit(next)
			}
			g.order = append(g.order, b)
		}
	}
	visit(g.blocks[0])
	slices.Reverse(g.order)
	for i, b := range g.order {
		b.rank = i
	}
}

// findLoops gives each block the innermost loop whose next iteration it can reach.
func (g *graph) findLoops() {
	for _, head := range slices.Backward(g.order) {
		if !slices.ContainsFunc(head.preds, func(b *block) bool { return b.rank >= head.rank }) {
			continue
		}
		work := slices.Clone(head.preds)
		l := &loop{head: head, outer: &g.whole}
		g.loops[head.Stmt], head.loop = l, l
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			switch top := g.outermost(b.loop); {
			case b.rank < head.rank, top == l:
			case top == &g.whole:
				b.loop, work = l, append(work, b.preds...)
			default:
				top.outer, work = l, append(work, top.head.preds...)
			}
		}
	}
}

func (g *graph) outermost(l *loop) *loop {
	for l.outer != nil && l.outer != &g.whole {
		l = l.outer
	}
	return l
}

func (l *loop) holds(b *block) bool {
	inner := b.loop
	for inner != nil && inner != l {
		inner = inner.outer
	}
	return inner == l
}

// findEndings gives each block the best ending that a path from it has.
func (g *graph) findEndings() {
	errors := g.findErrors()
	for _, b := range g.order {
		switch ret := b.Return(); {
		case ret != nil:
			b.canEnd(errors.ending(ret, b.after()))
		case b.isEndless():
			b.canEnd(normally) // a server's loop ends only in an error
		}
	}
	if g.recovers {
		// Any call can panic, after which the function returns whatever its results hold.
		for _, b := range g.order {
			b.ends = max(b.ends, byLikelyError)
		}
	}
}

// isEndless reports whether b starts a loop without a condition, or blocks for good.
func (b *block) isEndless() bool {
	if b.loop.head == b && b.Index > 0 {
		return !b.isLoopCondition()
	}
	if len(b.Succs) > 0 || b.awaitsSelect() {
		return false
	}
	return len(b.Nodes) == 0 || !b.graph.isExit(b.Nodes[len(b.Nodes)-1]) // select {}
}

func (b *block) isLoopCondition() bool {
	return b.Kind == cfg.KindForLoop || b.Kind == cfg.KindRangeLoop
}

func (b *block) canEnd(e ending) {
	if b.ends < e {
		b.ends = e
		for _, pred := range b.preds {
			pred.canEnd(e)
		}
	}
}

// doesWork tells a command or a server, which ends only in an exit or an error, from a helper that
// exists to fail.
func (g *graph) doesWork() bool {
	const helperSize = 8 // statements
	starts := slices.ContainsFunc(g.body.List, func(s ast.Stmt) bool { return is.A[*ast.GoStmt](s) })
	return starts || len(g.loops) > 0 || len(g.body.List) > helperSize
}
