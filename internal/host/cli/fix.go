package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/host/fix"
)

// applyFixes fixes what the gate selects. As in multichecker, findings are no reason to fail.
func (c *command) applyFixes(ctx context.Context) error {
	editable, err := fix.Editable(ctx)
	if err != nil {
		return err
	}
	f := &fixer{command: c, editable: editable, idle: map[fix.Site]bool{}}
	plan, err := f.plan(ctx, nil)
	if err == nil && c.profiling.suite != nil {
		plan, err = f.prove(ctx, plan)
	}
	if err != nil {
		return err
	}
	c.noteUnnamed(plan.Packages) // while the files still fit the profile
	problems := plan.Problems
	if c.diff {
		err = plan.WriteDiff(c.stdout)
	} else {
		err = c.writeFiles(ctx, func() error {
			problems = append(problems, plan.Write()...)
			return nil
		})
	}
	if err != nil {
		return err
	}
	for _, problem := range problems {
		c.note(problem.Error())
	}
	failed := c.printErrors(plan.Packages) || len(problems) > 0
	if !c.diff {
		c.noteFixed(plan)
	}
	if c.profiling.suite != nil {
		err = f.listRest(plan)
	}
	if failed {
		return errReported
	}
	return err
}

// A fixer plans the fixes of a run.
type fixer struct {
	*command
	editable func(file string) bool

	// first holds the verdicts on the code as it was. Fixes move lines, after which a profile no
	// longer says which are hot.
	first        map[fix.Site]gate.Verdict
	hotFunctions map[fix.Site]bool // by file and function alone

	// The findings of one site differ in their lines, and so in what is measured of them.
	twins   map[packageSite][]gate.Verdict // in the code as it was, in source order
	origins map[placedSite]gate.Verdict

	idle map[fix.Site]bool // whose fixes were measured to save nothing
}

type packageSite struct {
	id string
	fix.Site
}

type placedSite struct {
	packageSite
	finding.Span
}

// plan applies fixes in memory, but for those that are withheld.
func (f *fixer) plan(ctx context.Context, withheld map[fix.Site]bool) (*fix.Plan, error) {
	plan, err := fix.Prepare(func(overlay map[string][]byte) ([]driver.Package, error) {
		packages, err := f.analyseSelected(ctx, overlay)
		for _, pkg := range packages {
			for i := range pkg.Findings {
				if withheld[fix.SiteOf(&pkg.Findings[i])] {
					pkg.Findings[i].Fix = nil
				}
			}
		}
		return packages, err
	}, f.editable)
	return plan, cmp.Or(ctx.Err(), err)
}

// analyseSelected returns packages that hold only the selected findings.
func (f *fixer) analyseSelected(ctx context.Context, overlay map[string][]byte) ([]driver.Package, error) {
	request := f.request()
	request.Overlay = overlay
	packages, err := f.analyse(ctx, request)
	if err != nil {
		return nil, err
	}
	if len(overlay) == 0 {
		f.first, f.hotFunctions = map[fix.Site]gate.Verdict{}, map[fix.Site]bool{}
		f.twins, f.origins = map[packageSite][]gate.Verdict{}, map[placedSite]gate.Verdict{}
	}
	packages = slices.Clone(packages)
	for i := range packages {
		g, err := f.gateFor(&packages[i])
		if err != nil {
			return nil, err
		}
		verdicts := g.Judge(packages[i].Findings)
		f.trace(packages[i].ID, verdicts, len(overlay) == 0)
		packages[i].Findings = nil
		for _, v := range verdicts {
			if v.Rule.IsNote() {
				continue
			}
			selected := v.Hidden == gate.Shown
			if len(overlay) == 0 {
				f.remember(v)
			} else if g.IsMeasured() {
				selected = f.wasHot(v)
				f.keepSizes(&v.Finding)
			}
			if selected {
				packages[i].Findings = append(packages[i].Findings, v.Finding)
			}
		}
	}
	return packages, nil
}

func (f *fixer) remember(v gate.Verdict) {
	site := fix.SiteOf(&v.Finding)
	if twin, ok := f.first[site]; !ok || twin.Hidden != gate.Shown {
		f.first[site] = v
	}
	if v.Hidden == gate.Shown {
		f.hotFunctions[fix.Site{File: site.File, Function: site.Function}] = true
	}
}

// trace finds the origin of each finding by its order among those of its site.
func (f *fixer) trace(id string, verdicts []gate.Verdict, isOriginal bool) {
	now := map[packageSite][]gate.Verdict{}
	for _, v := range verdicts {
		if site := (packageSite{id, fix.SiteOf(&v.Finding)}); !v.Rule.IsNote() {
			now[site] = append(now[site], v)
		}
	}
	for site, left := range now {
		slices.SortStableFunc(left, func(a, b gate.Verdict) int {
			return cmp.Or(cmp.Compare(a.Span.Start.Line, b.Span.Start.Line), cmp.Compare(a.Span.Start.Column, b.Span.Start.Column))
		})
		if isOriginal {
			f.twins[site] = left
		}
		were := f.twins[site]
		if len(were) != len(left) {
			were = slices.DeleteFunc(slices.Clone(were), func(v gate.Verdict) bool { return v.Fix != nil })
		}
		if len(were) == len(left) {
			for i, v := range left {
				f.origins[placedSite{site, v.Span}] = were[i]
			}
		}
	}
}

// wasHot reports whether a finding in fixed code was selected at first, or has since come out of a
// fix in its function.
func (f *fixer) wasHot(v gate.Verdict) bool {
	onlyIdle := v.Hidden == gate.Idle && v.Heat.Level != finding.Cold
	if v.Hidden != gate.Shown && !onlyIdle {
		return false
	}
	site := fix.SiteOf(&v.Finding)
	if first, known := f.first[site]; known {
		return first.Hidden == gate.Shown || first.Hidden == gate.Covered
	}
	return f.hotFunctions[fix.Site{File: site.File, Function: site.Function}]
}

// noteFixed says which rules' fixes each file has got, and how many findings remain.
func (c *command) noteFixed(plan *fix.Plan) {
	counts, fixes := map[string]map[finding.Rule]int{}, 0
	for _, site := range plan.Fixed {
		if plan.Unwritten[site.File] {
			continue
		}
		if counts[site.File] == nil {
			counts[site.File] = map[finding.Rule]int{}
		}
		counts[site.File][site.Rule]++
		fixes++
	}
	for _, file := range slices.Sorted(maps.Keys(counts)) {
		var parts []string
		for _, rule := range slices.Sorted(maps.Keys(counts[file])) {
			parts = append(parts, fmt.Sprint(counts[file][rule], " ", rule))
		}
		c.note(fmt.Sprintf("fixed %s: %s", relative(file), strings.Join(parts, ", ")))
	}
	left := len(plan.Fixed) - fixes
	for _, pkg := range plan.Packages {
		left += len(pkg.Findings)
	}
	c.note(fmt.Sprintf("fixes applied: %d; files changed: %d; findings left: %d", fixes, len(plan.Changes)-len(plan.Unwritten), left))
}

// keepSizes gives a finding in fixed code what was learnt of its sizes before its lines moved.
func (f *fixer) keepSizes(moved *finding.Finding) {
	if first := f.first[fix.SiteOf(moved)]; first.Measure.Outgrows {
		moved.Fix, moved.Remedy = nil, first.Remedy
	}
	if moved.Room == nil {
		return
	}
	var elements int64
	if room := f.first[fix.SiteOf(moved)].Room; room != nil {
		elements = room.Elements
	}
	moved.Reserve(elements)
}
