package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/host/explain"
	"github.com/perflint/perflint/internal/host/output"
)

// openTargets reads the arguments of explain. Their files become the run's patterns.
func (c *command) openTargets(ctx context.Context) error {
	args := c.patterns
	c.patterns = nil
	for _, arg := range args {
		t, err := explain.Resolve(ctx, arg, c.tags)
		if err != nil {
			return err
		}
		c.targets, c.patterns = append(c.targets, t), append(c.patterns, t.File)
	}
	return nil
}

// explain prints every cost of the targets.
func (c *command) explain(ctx context.Context) error {
	request := c.request()
	request.Extras = explain.Extras(request.Patterns)
	packages, err := c.analyse(ctx, request)
	if err != nil {
		return err
	}
	if c.printErrors(packages) {
		return errReported // silence would claim that nothing allocates
	}
	report := new(output.Report)
	judged := map[*driver.Package][]gate.Verdict{} // targets often share a package
	for i, t := range c.targets {
		owner, err := ownerOf(t.File, packages)
		if err != nil {
			return err
		}
		if _, ok := judged[owner]; !ok {
			g, err := c.gateFor(owner)
			if err != nil {
				return err
			}
			judged[owner] = g.Explain(owner.Findings)
		}
		verdicts := t.Select(judged[owner])
		if c.format == output.JSON {
			for _, v := range verdicts {
				report.Entries = append(report.Entries, output.Entry{Package: owner.ID, Finding: v.Finding})
			}
			continue
		}
		if i > 0 {
			fmt.Fprintln(c.stdout)
		}
		if err := t.Write(c.stdout, verdicts, relative); err != nil {
			return err
		}
	}
	if c.format == output.JSON {
		return c.write(report)
	}
	return nil
}

// ownerOf returns the package that has the named file.
func ownerOf(file string, packages []driver.Package) (*driver.Package, error) {
	for i, pkg := range packages {
		if slices.ContainsFunc(pkg.Files, func(f driver.File) bool { return f.Name == file }) {
			return &packages[i], nil
		}
	}
	return nil, fmt.Errorf("%s is not part of this build; set -tags, GOOS or GOARCH to include it", relative(file))
}
