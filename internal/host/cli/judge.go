package cli

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/findings/heatfile"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/host/output"
)

// A judgement is all that a report needs of one package. Under a heat file it takes a note on every
// allocation to make one, and a look at the source. So then it is cached, and an unchanged package
// costs less than without a heat file.
type judgement struct {
	Shown      []finding.Finding
	MoreWarm   int
	Unmatched  []baseline.Entry // but for the guard's, which also match under other names
	Undeclared []string         // functions of the heat file
}

type judgements map[*driver.Package]*judgement

var errCacheLost = errors.New("findings have left the cache")

// analyseAndJudge returns the packages, whose findings may be left out, and a judgement of each.
func (c *command) analyseAndJudge(ctx context.Context) ([]driver.Package, judgements, error) {
	request := c.request()
	request.Defer = c.needsOnlyJudgements()
	for {
		packages, err := c.analyse(ctx, request)
		if err != nil {
			return nil, nil, err
		}
		judged, err := c.judgeAll(packages)
		if err != errCacheLost {
			return packages, judged, err
		}
		request.Defer = false
	}
}

func (c *command) needsOnlyJudgements() bool {
	s, err := c.settingsIn(".")
	comparesCosts := c.adopt.revision != nil || c.format == output.Markdown
	return err == nil && s.HeatFile != "" && len(s.Profiles) == 0 && !comparesCosts
}

func (c *command) judgeAll(packages []driver.Package) (judgements, error) {
	judged := judgements{}
	// A revision only knows what is shown.
	countsWarm := (c.format == output.HTML || c.onTerminal()) && c.adopt.revision == nil
	for i := range packages {
		pkg := &packages[i]
		g, err := c.gateFor(pkg)
		if err != nil {
			return nil, err
		}
		j := new(judgement)
		judged[pkg] = j
		inputs, isKnown := g.Inputs(pkg.Path)
		question := driver.Sum(fmt.Append(inputs, pkg.ID, countsWarm))
		if isKnown && c.driver.Recall(pkg, question, j) {
			continue
		}
		if !c.driver.Load(pkg) {
			return nil, errCacheLost
		}
		if *j = judge(g, pkg, countsWarm); isKnown {
			c.driver.Remember(pkg, question, j)
		}
	}
	return judged, nil
}

func judge(g *gate.Gate, pkg *driver.Package, countsWarm bool) judgement {
	j := judgement{Shown: g.Select(pkg.Findings), Unmatched: g.Unmatched(pkg.Path, pkg.Findings)}
	if countsWarm {
		j.MoreWarm = g.MoreWarm(pkg.Findings)
	}
	if hot := g.InHeatFile(pkg.Path); len(hot) > 0 && pkg.Dir != "" {
		j.Undeclared = slices.Sorted(maps.Keys(heatfile.Undeclared(pkg.Dir, hot, false)))
	}
	return j
}
