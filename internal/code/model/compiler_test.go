package model_test

import (
	"fmt"
	"go/ast"
	"slices"
	"testing"

	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/model/flow"
)

// A tally counts the predictions of one kind and keeps the wrong ones.
type tally struct {
	total int
	wrong []string
}

// A comparison holds a tally for each kind of prediction.
type comparison map[string]*tally

func (c comparison) note(kind string, at line, predicted, actual bool) {
	if c[kind] == nil {
		c[kind] = new(tally)
	}
	if c[kind].total++; predicted != actual {
		c[kind].wrong = append(c[kind].wrong, fmt.Sprintf("%s:%d: predicted %t", at.file, at.number, predicted))
	}
}

func (c comparison) require(t *testing.T, kind string, least int, agreement float64) {
	t.Helper()
	got := c[kind]
	if got == nil || got.total < least {
		t.Fatalf("%s: %+v, want at least %d predictions", kind, got, least)
	}
	report := t.Logf
	if float64(len(got.wrong)) > (1-agreement)*float64(got.total) {
		report = t.Errorf
	}
	report("%s: %d of %d predictions differ from the compiler", kind, len(got.wrong), got.total)
	for _, wrong := range got.wrong[:min(len(got.wrong), 40)] {
		t.Log("\t", wrong)
	}
}

func compare(t *testing.T, dir string, patterns ...string) comparison {
	o, c := compile(t, dir, patterns...), comparison{}
	for _, s := range analyze(t, dir, patterns...) {
		for _, f := range s.Functions() {
			decl, ok := f.Syntax.(*ast.FuncDecl)
			if !ok || f.Graph == nil || !o.compiled[s.line(decl.Pos())] || f.Object.Signature().TypeParams() != nil {
				continue
			}
			c.note("inlining", s.line(decl.Pos()), s.Inlinable(f.Object), o.inlinable[s.line(decl.Pos())])
			c.sites(o, s, f.Graph)
			for _, call := range f.Graph.OwnCalls() {
				if at := s.line(call.Node.Pos()); f.Graph.Dispatches(&call) && o.compiled[at] {
					c.note("dispatch", at, true, s.within(o.indirect, call.Node.Pos(), call.Node.End()))
				}
			}
		}
	}
	return c
}

func (c comparison) sites(o *oracle, s subject, g *flow.Graph) {
	for _, site := range g.OwnSites() {
		node, answer := site.Source.Node, g.Allocates(&site)
		at := s.line(node.Pos())
		// The compiler lists the code of an inlined literal under the line of its call.
		if answer == model.Unknown || site.Scope != 0 && !o.compiled[at] {
			continue
		}
		switch {
		case site.Kind == flow.Variable && g.Escapes(site.Cell) != model.Unknown:
			c.note("variable", at, g.Escapes(site.Cell) == model.Yes, slices.Contains(o.moved[at], site.Source.Var.Name()))
		case site.Kind == flow.Box && answer == model.Yes:
			c.note("boxing", at, true, s.within(o.boxes, site.Source.Owner.Pos(), site.Source.Owner.End()))
		case site.Kind == flow.Closure && (answer == model.Yes || !o.allocates[at]):
			c.note("closure", at, answer == model.Yes, o.allocates[at])
		}
	}
}

// TestAgainstCompiler fails when a Go release changes a rule that the model relies on.
func TestAgainstCompiler(t *testing.T) {
	c := compare(t, t.TempDir(), "go/types", "go/parser", "encoding/json", "encoding/gob", "encoding/xml", "text/template/...",
		"net/http", "database/sql", "archive/...", "image/png", "log/slog", "math/big")
	c.require(t, "inlining", 2000, 0.99)
	c.require(t, "variable", 500, 0.99)
	c.require(t, "closure", 200, 0.99)
	c.require(t, "boxing", 500, 0.99)
	c.require(t, "dispatch", 500, 0.99)
}
