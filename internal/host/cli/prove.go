package cli

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/host/bench"
	"github.com/perflint/perflint/internal/host/fix"
	"github.com/perflint/perflint/internal/host/output"
)

// A proof is the search for the fixes that help a benchmark and harm none. It touches no file.
type proof struct {
	*fixer
	takenBack map[fix.Site]bool
}

// prove measures the fixes of a plan, and returns one without those that make a benchmark fail or
// cost more, or that cost clarity and save nothing.
func (f *fixer) prove(ctx context.Context, plan *fix.Plan) (*fix.Plan, error) {
	p, suite := &proof{f, map[fix.Site]bool{}}, f.profiling.suite
	for len(plan.Changes) > 0 {
		comparisons, err := p.compare(ctx, plan, suite.Benchmarks, bench.Depth{Runs: p.profiling.benchCount})
		if err != nil {
			return nil, err
		}
		harmed, before, fixed := harmedIn(comparisons), len(p.takenBack), appendNew(nil, plan.Fixed...)
		if len(harmed) > 0 {
			if err := p.blame(ctx, harmed, fixed, nil); err != nil {
				return nil, err
			}
		}
		if len(p.takenBack) == before {
			p.takeBackIdle(fixed, comparisons)
		}
		if len(p.takenBack) == before {
			for _, c := range harmed {
				p.note("kept the fixes, because this did not happen again: " + c.Harm())
			}
			return plan, p.writeComparisons(slices.DeleteFunc(comparisons, func(c bench.Comparison) bool { return c.Failure != nil }))
		}
		if plan, err = p.plan(ctx, p.takenBack); err != nil {
			return nil, err
		}
	}
	return plan, p.profiling.benchmarked().WriteBenchmarks(p.stderr)
}

// takeBackIdle takes back each fix that makes code harder to read, unless a benchmark that paid its cost gains.
func (p *proof) takeBackIdle(fixed []fix.Site, comparisons []bench.Comparison) {
	for _, site := range fixed {
		first, known := p.first[site]
		if !known || first.Remedy.Clarity == finding.AsClear {
			continue // it has come out of another fix, or does no harm to keep
		}
		paying := p.profiling.measured.Benchmarks(&first.Finding)
		gains := func(c bench.Comparison) bool { return paying[c.ID()] && c.Gains() }
		if len(paying) > 0 && !slices.ContainsFunc(comparisons, gains) {
			p.takenBack[site], p.idle[site] = true, true
			p.note(fmt.Sprintf("%s: took back the fix for %s, which saves nothing that the benchmarks can measure", p.position(site), site.Rule))
		}
	}
}

// blame takes back those of the suspects that do harm when they join the fixes accepted so far. It
// finds them by halving. The untried fixes wait for a later call.
func (p *proof) blame(ctx context.Context, harmed []bench.Comparison, suspects, untried []fix.Site) error {
	withheld := maps.Clone(p.takenBack)
	for _, site := range untried {
		withheld[site] = true
	}
	plan, err := p.plan(ctx, withheld)
	if err != nil {
		return err
	}
	var benchmarks []*bench.Benchmark
	for _, c := range harmed {
		benchmarks = append(benchmarks, c.Benchmark)
	}
	comparisons, err := p.compare(ctx, plan, benchmarks, bench.Depth{Runs: bench.LeastRuns, OnlyHarm: true})
	switch harmed = harmedIn(comparisons); {
	case err != nil || len(harmed) == 0:
		return err
	case len(suspects) == 1:
		site := suspects[0]
		p.takenBack[site] = true
		p.note(fmt.Sprintf("%s: took back the fix for %s, with which %s", p.position(site), site.Rule, harmed[0].Harm()))
		return nil
	}
	first, second := suspects[:len(suspects)/2], suspects[len(suspects)/2:]
	if err := p.blame(ctx, harmed, first, slices.Concat(second, untried)); err != nil {
		return err
	}
	return p.blame(ctx, harmed, second, untried)
}

func (p *proof) compare(ctx context.Context, plan *fix.Plan, benchmarks []*bench.Benchmark, depth bench.Depth) (comparisons []bench.Comparison, err error) {
	overlay := map[string][]byte{}
	for _, change := range plan.Changes {
		overlay[change.Name] = change.New
	}
	err = p.showingProgress(ctx, func(progress func(string)) error {
		p.profiling.suite.Progress = progress
		comparisons, err = p.profiling.suite.Compare(ctx, benchmarks, overlay, depth)
		return err
	})
	return comparisons, wrapBenchError(err)
}

func harmedIn(comparisons []bench.Comparison) []bench.Comparison {
	return slices.DeleteFunc(slices.Clone(comparisons), func(c bench.Comparison) bool { return c.Harm() == "" })
}

// position returns where a site was before any fix, or at least its file.
func (p *proof) position(site fix.Site) string {
	first, ok := p.first[site]
	if !ok {
		return relative(site.File)
	}
	first.Span.File = relative(first.Span.File)
	return first.Span.String()
}

func (p *proof) writeComparisons(comparisons []bench.Comparison) error {
	suite := p.profiling.suite
	if len(comparisons) > 0 {
		if err := suite.WriteTable(p.stderr, comparisons); err != nil {
			return err
		}
	}
	if n := len(suite.Benchmarks) - len(comparisons); n > 0 {
		p.note(fmt.Sprintf("benchmarks left out, because no fix reaches their code: %d", n))
	}
	return nil
}

// listedByHand keeps the costliest findings on the screen.
const listedByHand = 20

// listRest ends the run with the findings that have a remedy and remain, with their shares of the
// benchmarks as they were.
func (f *fixer) listRest(plan *fix.Plan) error {
	f.noteFailures()
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	report := &output.Report{Dir: dir}
	for _, pkg := range plan.Packages {
		for _, left := range pkg.Findings {
			site := fix.SiteOf(&left)
			first, known := f.origins[placedSite{packageSite{pkg.ID, site}, left.Span}]
			if wasShown := known && first.Hidden == gate.Shown; !wasShown || left.Remedy.Text == "" || first.Measure.Referred || f.idle[site] {
				continue
			}
			if f.diff { // the files keep their old positions
				left = first.Finding
			}
			left.Measure, left.Heat, left.Fix = first.Measure, first.Heat, nil
			report.Entries = append(report.Entries, output.Entry{Package: pkg.ID, Finding: left})
		}
	}
	if len(report.Entries) == 0 {
		f.note("no remedy is left to apply by hand on the lines that were hot; run without -fix to see what is hot now")
		return nil
	}
	f.note(fmt.Sprintf("left to do by hand, costliest first (%d of %d):", min(len(report.Entries), listedByHand), len(report.Entries)))
	report.Top(listedByHand)
	return report.Write(f.stderr, output.Text, output.StyleFor(f.stderr, f.context))
}
