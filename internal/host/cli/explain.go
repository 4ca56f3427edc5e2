package cli

import (
	"context"
	"fmt"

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
	report, owners := new(output.Report), ownersOf(packages)
	judged := map[*driver.Package][]gate.Verdict{} // targets often share a package
	for i, t := range c.targets {
		owner := owners[t.File]
		if owner == nil {
			return fmt.Errorf("%s is not part of this build; set -tags, GOOS or GOARCH to include it", relative(t.File))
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
