package directive

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/findings/directive"
	"github.com/perflint/perflint/internal/findings/finding"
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
		if f.Ignored && !f.IsAllClear() {
			at := f.Written()
			sites = append(sites, site{string(f.Rule), at.File, at.Start.Line}, site{f.Rule.Check(), at.File, at.Start.Line})
		}
	}
	slices.SortFunc(sites, compareSites)
	for _, d := range ignores {
		// Code that this target discards may have the cost on another.
		if d.Node != nil && p.Model.Dead(d.Node) {
			continue
		}
		covered := p.Written(d.From, max(d.From, d.To-1))
		for _, name := range d.Names {
			i, _ := slices.BinarySearchFunc(sites, site{name, covered.File, covered.Start.Line}, compareSites)
			used := i < len(sites) && compareSites(sites[i], site{name, covered.File, covered.End.Line}) <= 0
			if !used && exists(name) && hasRun(p, finding.Rule(name).Check()) {
				record(p, d, unused, fmt.Sprintf("%s %s suppresses nothing", d.Verb, name), "remove it")
			}
		}
	}
}

func hasRun(p *check.Pass, name string) bool {
	return slices.ContainsFunc(p.Analyzer.Requires, func(a *analysis.Analyzer) bool { return a.Name == name })
}
