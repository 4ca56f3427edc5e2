package check

import (
	"cmp"
	"go/ast"
	"go/token"
	"slices"

	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/findings/finding"
)

// Garbage is what a piece of code may allocate outside cold paths, itself or in known callees.
type Garbage struct {
	Objects int
	Sure    bool // one of them is allocated whatever the operands are
	Escapes bool // one of its own sites may be on the heap
	OnStack bool // one of them may stay on a stack if it is small, until a rewrite lets it live longer
}

// Price estimates the cost, for objects of a size that is typical of strings.
func (g Garbage) Price() finding.Price {
	return finding.Price{Nanos: Allocating(g.Objects, 32*int64(g.Objects)).Nanos, Allocs: g.Objects}
}

// garbageIndex holds the allocations of the function that was asked about last.
type garbageIndex struct {
	functions   map[ast.Node]*model.Function
	current     *model.Function
	allocations []model.Allocation // by position
}

// GarbageOf returns what n allocates.
func (p *Pass) GarbageOf(n ast.Node) (g Garbage) {
	x := &p.garbage
	if x.functions == nil {
		x.functions = map[ast.Node]*model.Function{}
		for _, f := range p.Model.Functions() {
			x.functions[f.Syntax] = f
		}
	}
	f := x.functions[p.Paths.Decl(n.Pos())]
	if f == nil || f.Graph == nil {
		return g
	}
	if f != x.current {
		x.current = f
		x.allocations = slices.SortedFunc(f.Inventory(), func(a, b model.Allocation) int { return cmp.Compare(a.Node.Pos(), b.Node.Pos()) })
	}
	first, _ := slices.BinarySearchFunc(x.allocations, n.Pos(), func(a model.Allocation, pos token.Pos) int { return cmp.Compare(a.Node.Pos(), pos) })
	for _, a := range x.allocations[first:] {
		if a.Node.Pos() >= n.End() {
			break
		}
		if a.Node.End() <= n.End() && !a.Cold && a.Kind != flow.Dynamic {
			g.Objects++
			g.Sure = g.Sure || a.Sure
			g.Escapes = g.Escapes || a.Site != nil && f.Graph.Escapes(a.Site.Cell) != model.No
			g.OnStack = g.OnStack || a.Site != nil && !f.AlwaysEscapes(a.Site)
		}
	}
	return g
}
