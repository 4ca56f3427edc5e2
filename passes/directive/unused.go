package directive

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/build"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/findings/directive"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
)

// A site is a line on which a finding of a check or rule was suppressed.
type site struct {
	name, file string
	line       int
}

func compareSites(a, b site) int {
	return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.file, b.file), cmp.Compare(a.line, b.line))
}

// checkUse reports the names in ignores that match no finding, whatever its heat.
func checkUse(p *check.Pass, ignores []*directive.Directive) {
	if len(ignores) == 0 {
		return
	}
	var sites []site
	for _, f := range p.Others() {
		if f.Ignored {
			at := f.Written()
			sites = append(sites, site{string(f.Rule), at.File, at.Start.Line}, site{f.Rule.Check(), at.File, at.Start.Line})
		}
	}
	slices.SortFunc(sites, compareSites)
	partial := sync.OnceValue(func() bool { return lacksTests(p) })
	for _, d := range ignores {
		// Code that this target discards may have the cost on another.
		if d.Node != nil && p.Model.Dead(d.Node) {
			continue
		}
		covered := p.Written(d.From, max(d.From, d.To-1))
		for _, name := range d.Names {
			i, _ := slices.BinarySearchFunc(sites, site{name, covered.File, covered.Start.Line}, compareSites)
			used := i < len(sites) && compareSites(sites[i], site{name, covered.File, covered.End.Line}) <= 0
			if !used && exists(name) && hasRun(p, finding.Rule(name).Check()) && !partial() {
				record(p, d, unused, fmt.Sprintf("%s %s suppresses nothing", d.Verb, name), "remove it")
			}
		}
	}
}

func hasRun(p *check.Pass, name string) bool {
	return slices.ContainsFunc(p.Analyzer.Requires, func(a *analysis.Analyzer) bool { return a.Name == name })
}

// lacksTests reports whether the package has tests that are not part of this pass. They can add
// findings to its other files, so only the pass that includes them may call an ignore unused.
func lacksTests(p *check.Pass) bool {
	isTest := func(file *ast.File) bool { return p.InTestFile(file.FileStart) }
	if slices.ContainsFunc(p.Files, isTest) {
		return false
	}
	pkg, _ := build.ImportDir(settings.PackageDir(p.Pass), 0) // lists what it can despite errors
	return len(pkg.TestGoFiles) > 0
}
