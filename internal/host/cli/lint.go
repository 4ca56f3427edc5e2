package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/host/output"
)

// lint analyses the packages and reports what the gate selects.
func (c *command) lint(ctx context.Context) error {
	packages, judged, err := c.analyseAndJudge(ctx)
	if err != nil {
		return err
	}
	report, err := c.report(packages, judged)
	if err != nil {
		return err
	}
	if err := c.account(report, packages); err != nil {
		return err
	}
	if c.top > 0 {
		report.Top(c.top)
	}
	failed := c.printErrors(packages)
	if err := c.write(report); err != nil {
		return err
	}
	if err := errors.Join(c.noteStale(packages, judged), c.noteStaleHeat(packages, judged)); err != nil {
		return err
	}
	switch {
	case failed:
		return errReported
	case slices.ContainsFunc(report.Entries, setsExitCode) && c.format != output.JSON:
		return errFindings
	}
	return nil
}

// setsExitCode reports whether an entry is more than a note, and will be there in the next run too.
func setsExitCode(e output.Entry) bool { return e.Change != "" || !e.IsNote() && !e.Measure.Faint }

// request names the code that the command line asks about.
func (c *command) request() driver.Request {
	request := driver.Request{Patterns: c.patterns, Nested: c.modules, Tests: c.tests, Tags: c.tags, Settings: c.settings}
	if c.adopt.given() {
		request.Extras = finding.Extras{HotNotes: true, OtherFiles: true} // for the guard
	}
	return request
}

// analyse runs the driver. The packages hold every recorded finding.
func (c *command) analyse(ctx context.Context, request driver.Request) ([]driver.Package, error) {
	if c.onTerminal() {
		p := startProgress(ctx, c.stderr)
		defer p.stop()
		request.Progress = p.update
	}
	return c.runDriver(ctx, request)
}

// gateFor returns the gate that applies to pkg.
func (c *command) gateFor(pkg *driver.Package) (*gate.Gate, error) {
	s, err := c.settings.For(pkg.Dir)
	if err == nil && c.gates[s] == nil {
		c.gates[s], err = gate.For(s)
	}
	return c.gates[s], err
}

func (c *command) report(packages []driver.Package, judged judgements) (*output.Report, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	report := &output.Report{Dir: dir, Checks: analyzers.All, Version: moduleVersion(), Diffs: c.adopt.diffs, Notes: c.profiling.notes}
	for i := range packages {
		pkg := &packages[i]
		report.MoreWarm += judged[pkg].MoreWarm
		if c.format == output.Markdown && c.adopt.revision == nil {
			g, err := c.gateFor(pkg)
			if err != nil {
				return nil, err
			}
			report.Diffs = append(report.Diffs, g.Diffs(pkg.Path, pkg.Findings)...)
		}
		for _, f := range judged[pkg].Shown {
			report.Entries = append(report.Entries, output.Entry{Package: pkg.ID, Finding: f})
		}
		if c.format != output.Text && c.format != output.GitHub { // so that a reader of the tree alone cannot take pkg for clean
			for _, e := range faultsOf(pkg) {
				report.Errors = append(report.Errors, output.Error{Package: pkg.ID, Analyzer: "perflint", Message: e.Error()})
			}
		}
	}
	return report, nil
}

// faultsOf says why pkg may lack findings, even if the error itself is listed with another package.
func faultsOf(pkg *driver.Package) []driver.Error {
	if pkg.Incomplete && len(pkg.Errors) == 0 {
		return []driver.Error{{Message: "findings of " + pkg.Path + " may be missing, because of an error in a package that it imports"}}
	}
	return pkg.Errors
}

// printErrors prints why packages could not be analysed, and reports whether there were any.
func (c *command) printErrors(packages []driver.Package) (failed bool) {
	for _, pkg := range packages {
		for _, e := range pkg.Errors {
			failed = true
			fmt.Fprintln(c.stderr, e)
		}
	}
	return failed
}

// write sends text to standard error, as multichecker does, and other formats to standard output.
func (c *command) write(report *output.Report) error {
	w := c.stdout
	if c.format == output.Text {
		w = c.stderr
	}
	return report.Write(w, c.format, output.StyleFor(w, c.context))
}

// onTerminal reports whether a person is watching standard error.
func (c *command) onTerminal() bool { return output.StyleFor(c.stderr, c.context).Terminal }

// relative shortens the name of a file below the working directory.
func relative(file string) string {
	dir, _ := os.Getwd()
	return (&output.Report{Dir: dir}).Relative(file)
}
