package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/profile"
	"github.com/perflint/perflint/internal/host/bench"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/host/output"
)

// runBenchmarks profiles the benchmarks, and makes their profiles the run's. It keeps its files in
// scratch.
func (c *command) runBenchmarks(ctx context.Context, scratch string) error {
	first := c.request()
	first.Extras = finding.AllExtras.Or(finding.Extras{Rooms: true}) // as under the profiles, so that the second analysis is cached
	packages, err := c.driver.Run(ctx, first)
	if err != nil {
		return err
	}
	p := &c.profiling
	request := bench.Request{Pattern: p.bench, Time: p.benchTime, Tags: c.tags, Timeout: p.benchTimeout, Scratch: scratch}
	if request.Time == "" && p.writeHeat != "" {
		// What is recorded must depend neither on the other benchmarks nor on the load.
		request.Time, request.Samples = time.Second.String(), 90
	}
	for _, pkg := range packages {
		if len(pkg.Errors) == 0 && !isExternalTest(pkg, packages) {
			request.Packages = append(request.Packages, bench.Package{Path: pkg.Path, Dir: pkg.Dir, Standalone: pkg.Standalone})
		}
	}
	var files []string
	err = c.showingProgress(ctx, func(progress func(string)) error {
		request.Progress = progress
		if p.suite, err = bench.Find(ctx, request); err == nil {
			files, err = p.suite.Profile(ctx)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		c.printErrors(packages)
		return cmp.Or(wrapBenchError(err), errReported)
	}
	if p.suite.Estimated {
		p.notes = append(p.notes, "counts of objects under 16 bytes are estimates, because go allows no overlay of this toolchain's runtime")
	}
	for _, name := range files {
		err = errors.Join(err, c.flags.Set("profile", name))
	}
	return err
}

func wrapBenchError(err error) error {
	if err != nil {
		return fmt.Errorf("-bench: %w", err)
	}
	return nil
}

// isExternalTest reports whether the benchmarks of pkg are built with another of the packages.
func isExternalTest(pkg driver.Package, packages []driver.Package) bool {
	tested, ok := strings.CutSuffix(pkg.Path, "_test")
	return ok && slices.ContainsFunc(packages, func(other driver.Package) bool { return other.Path == tested && other.Dir == pkg.Dir })
}

// showingProgress runs work, and shows what that says it is doing: on a terminal in one line, and
// elsewhere in a new one now and then.
func (c *command) showingProgress(ctx context.Context, work func(progress func(doing string)) error) error {
	if !c.onTerminal() {
		const interval = 5 * time.Second
		p := &c.profiling
		p.lastProgress = cmp.Or(p.lastProgress, time.Now())
		return work(func(doing string) {
			if time.Since(p.lastProgress) >= interval {
				p.lastProgress = time.Now()
				c.note(doing)
			}
		})
	}
	const width = 68 // a line that wraps cannot be overwritten
	p := startProgress(ctx, c.stderr)
	defer p.stop()
	return work(func(doing string) { p.text.Store(new(fmt.Sprintf("perflint: %.*s", width, doing))) })
}

// benchmarked returns the results and failures of the benchmarks, if any were run.
func (p *profiling) benchmarked() *output.Account {
	account := new(output.Account)
	if p.suite == nil {
		return account
	}
	for _, b := range p.suite.Benchmarks {
		row := output.Benchmark{Name: p.suite.NameOf(b), Allocs: b.Result.Allocs, Bytes: b.Result.Bytes, Time: bench.FormatTime(b.Result.Nanos), Profiled: "0"}
		if b.Profiled > 0 {
			row.Profiled = profile.Count(b.Profiled)
		}
		account.Benchmarks = append(account.Benchmarks, row)
	}
	for _, failure := range p.suite.Failures {
		account.Failures = append(account.Failures, failure.Error())
	}
	return account
}

// noteFailures names the benchmarks that have failed since it last did.
func (c *command) noteFailures() {
	if p := &c.profiling; p.suite != nil {
		for _, failure := range p.suite.Failures[p.failuresNoted:] {
			c.note(failure.Error())
		}
		p.failuresNoted = len(p.suite.Failures)
	}
}
