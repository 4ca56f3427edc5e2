package model_test

import (
	"cmp"
	"flag"
	"fmt"
	"go/ast"
	"slices"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
)

// A tally counts the comparisons of one kind and keeps those that differ.
type tally struct {
	total int
	wrong []line
}

// A comparison holds a tally for each kind.
type comparison map[string]*tally

func (c comparison) note(kind string, at line, agree bool) {
	if c[kind] == nil {
		c[kind] = new(tally)
	}
	if c[kind].total++; !agree {
		c[kind].wrong = append(c[kind].wrong, at)
	}
}

func (c comparison) require(t *testing.T, kind string, least int, agreement float64) {
	t.Helper()
	got := c[kind]
	if got == nil || got.total < least {
		t.Fatalf("%s: %+v, want at least %d comparisons", kind, got, least)
	}
	share, report := 1-float64(len(got.wrong))/float64(got.total), t.Logf
	if share < agreement {
		report = t.Errorf
	}
	report("%s: %.1f%% of %d", kind, 100*share, got.total)
	slices.SortFunc(got.wrong, func(a, b line) int { return cmp.Or(cmp.Compare(a.file, b.file), cmp.Compare(a.number, b.number)) })
	var lines strings.Builder
	for _, at := range got.wrong[:min(len(got.wrong), 40)] {
		fmt.Fprintf(&lines, "\n%s:%d", at.file, at.number)
	}
	if lines.Len() > 0 {
		t.Log("they differ at", lines.String())
	}
}

// A forecast holds the lines on which the model has each cost.
type forecast struct {
	moved                map[line][]string
	closures, boxes, any map[line]bool
}

func compare(t *testing.T, dir string, patterns ...string) comparison {
	o, c := compile(t, dir, patterns...), comparison{}
	predicted := forecast{map[line][]string{}, map[line]bool{}, map[line]bool{}, map[line]bool{}}
	declared := map[line]bool{} // the lines of functions that are compared
	for _, s := range analyze(t, dir, patterns...) {
		for _, f := range s.Functions() {
			decl, ok := f.Syntax.(*ast.FuncDecl)
			if !ok || f.Graph == nil || !o.compiled[s.line(decl.Pos())] || f.Graph.Generic {
				continue
			}
			s.mark(declared, decl)
			c.note("inlining", s.line(decl.Pos()), s.Inlinable(f.Object) == o.inlinable[s.line(decl.Pos())])
			c.escapes(o, s, f.Graph)
			c.precision(o, s, f)
			predicted.add(s, f)
		}
	}
	c.recall(o, predicted, declared)
	return c
}

// escapes compares each variable that the model is sure about, whether it moves or stays.
func (c comparison) escapes(o *oracle, s subject, g *flow.Graph) {
	for _, site := range g.OwnSites() {
		// The compiler reports the variables of an inlined literal at the line of its call.
		if answer := g.Escapes(site.Cell); site.Kind == flow.Variable && answer != model.Unknown && g.InlinedAt(site.Scope) == nil {
			at := s.line(site.Source.Node.Pos())
			c.note("variable", at, (answer == model.Yes) == slices.Contains(o.moved[at], site.Source.Var.Name()))
		}
	}
}

// precision compares what the model is sure of with the compiled code.
func (c comparison) precision(o *oracle, s subject, f *model.Function) {
	for site := range f.Allocations(flow.Variable, flow.Closure, flow.RangeBody, flow.Box) {
		switch at := s.line(site.Source.Node.Pos()); site.Kind {
		case flow.Variable:
			c.note("variable precision", at, o.allocates[at])
		case flow.Closure, flow.RangeBody:
			c.note("closure precision", at, o.allocates[at])
		case flow.Box:
			c.note("boxing precision", at, s.within(o.boxes, site.Source.Owner))
		}
	}
	for _, call := range f.Graph.OwnCalls() {
		if f.Graph.Dispatches(&call) {
			c.note("dispatch precision", s.line(call.Node.Pos()), s.within(o.indirect, call.Node))
		}
	}
}

func (p forecast) add(s subject, f *model.Function) {
	for site := range f.Allocations(flow.Variable, flow.Closure, flow.RangeBody, flow.Box) {
		switch at := s.line(site.Source.Node.Pos()); site.Kind {
		case flow.Variable:
			p.moved[at] = append(p.moved[at], site.Source.Var.Name())
		case flow.Closure, flow.RangeBody:
			p.closures[at] = true
		case flow.Box:
			s.mark(p.boxes, site.Source.Owner)
		}
	}
	_, inlined := f.OnceInlined()
	for _, a := range slices.AppendSeq(inlined, f.Inventory()) {
		if s.mark(p.any, model.Head(a.Node)); a.Call == nil && a.Kind == flow.Box {
			s.mark(p.any, a.Site.Source.Owner)
		}
	}
}

// recall looks for what the compiled code does in the model.
func (c comparison) recall(o *oracle, p forecast, declared map[line]bool) {
	for at := range o.allocator {
		if !declared[at] {
			continue
		}
		c.note("inventory recall", at, p.any[at])
		if len(o.moved[at]) > 0 && o.allocates[at] {
			c.note("variable recall", at, len(p.moved[at]) > 0)
		}
		if o.closures[at] && o.allocates[at] {
			c.note("closure recall", at, p.closures[at])
		}
		if o.boxes[at] {
			c.note("boxing recall", at, p.boxes[at])
		}
	}
}

var (
	compared = flag.String("packages", "go/types go/parser encoding/json encoding/gob encoding/xml text/template/... "+
		"net/http database/sql archive/... image/png log/slog math/big", "what TestAgainstCompiler compares")
	folder = flag.String("dir", "", "the module that holds those packages")
)

// TestAgainstCompiler fails when a Go release changes a rule that the model relies on.
func TestAgainstCompiler(t *testing.T) {
	c := compare(t, cmp.Or(*folder, t.TempDir()), strings.Fields(*compared)...)
	c.require(t, "inlining", 500, 0.99)
	c.require(t, "variable", 200, 0.99)
	for _, kind := range []string{"closure", "variable", "boxing", "dispatch"} {
		c.require(t, kind+" precision", 50, 0.99)
	}
	for _, kind := range []string{"closure", "variable", "inventory"} {
		c.require(t, kind+" recall", 50, 0.97)
	}
	// The runtime is also called to box values that the model knows to be nil or small.
	c.require(t, "boxing recall", 50, 0.9)
}
