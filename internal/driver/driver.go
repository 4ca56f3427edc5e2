// Package driver runs checks on packages without compiling anything.
package driver

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/perflint/perflint/internal/finding"
)

// A Driver runs a fixed set of checks. It is safe for concurrent use, and a long-lived one gets
// faster because it remembers what it loaded.
type Driver struct{ checks []*analysis.Analyzer }

// New returns a driver for checks whose result is a []finding.Finding.
func New(checks []*analysis.Analyzer) *Driver { return &Driver{checks} }

// Run analyses the requested packages and returns them sorted by ID. Faults in single packages
// are in their Errors; the error is for a request that cannot be served at all.
func (d *Driver) Run(ctx context.Context, req Request) ([]Package, error) {
	patterns := slices.Clone(req.Patterns)
	for i, p := range patterns {
		if strings.HasSuffix(p, ".go") {
			patterns[i] = "file=" + p
		}
	}
	loaded, err := packages.Load(&packages.Config{
		Context: ctx, Mode: packages.LoadAllSyntax | packages.NeedModule | packages.NeedForTest, Dir: req.Dir, Tests: req.Tests,
		Env: append(os.Environ(), req.Env...), BuildFlags: []string{"-tags=" + req.Tags}, Overlay: req.Overlay,
	}, patterns...)
	if err != nil {
		return nil, err
	}
	tested := map[string]bool{}
	for _, p := range loaded {
		tested[p.PkgPath] = tested[p.PkgPath] || p.ForTest != ""
	}
	loaded = slices.DeleteFunc(loaded, func(p *packages.Package) bool {
		return strings.HasSuffix(p.ID, ".test") || p.ForTest == "" && tested[p.PkgPath]
	})
	graph, err := checker.Analyze(d.checks, loaded, nil)
	if err != nil {
		return nil, err
	}
	var result []Package
	for _, p := range loaded {
		out := Package{ID: p.ID, Path: p.PkgPath, Name: p.Name, Dir: p.Dir}
		for _, name := range p.GoFiles {
			content, ok := req.Overlay[name]
			if !ok {
				content, _ = os.ReadFile(name)
			}
			out.Files = append(out.Files, File{filepath.Clean(name), Sum(content)})
		}
		for _, e := range p.Errors {
			out.Errors = append(out.Errors, Error{Message: e.Error()})
		}
		for _, act := range graph.Roots {
			if act.Package != p {
				continue
			}
			if act.Err != nil && len(out.Errors) == 0 {
				out.Errors = append(out.Errors, Error{Message: act.Err.Error()})
			}
			findings, _ := act.Result.([]finding.Finding)
			out.Findings = append(out.Findings, findings...)
		}
		slices.SortFunc(out.Findings, finding.Compare)
		result = append(result, out)
	}
	slices.SortFunc(result, func(a, b Package) int { return strings.Compare(a.ID, b.ID) })
	return result, nil
}
