package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/host/fix"
)

// applyFixes fixes what the gate selects. As in multichecker, findings are neither printed nor a
// reason to fail.
func (c *command) applyFixes(ctx context.Context) error {
	editable, err := fix.Editable(ctx)
	if err != nil {
		return err
	}
	plan, err := fix.Prepare(func(overlay map[string][]byte) ([]driver.Package, error) {
		return c.analyseSelected(ctx, overlay)
	}, editable)
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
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
	if c.printErrors(plan.Packages) || len(problems) > 0 {
		return errReported
	}
	if !c.diff && c.onTerminal() {
		c.note(summary(plan))
	}
	return nil
}

// analyseSelected returns packages that hold only the selected findings.
func (c *command) analyseSelected(ctx context.Context, overlay map[string][]byte) ([]driver.Package, error) {
	request := c.request()
	request.Overlay = overlay
	packages, err := c.analyse(ctx, request)
	packages = slices.Clone(packages)
	for i := 0; i < len(packages) && err == nil; i++ {
		packages[i].Findings, err = c.selected(&packages[i])
	}
	return packages, err
}

func summary(plan *fix.Plan) string {
	left := 0
	for _, pkg := range plan.Packages {
		left += len(pkg.Findings)
	}
	return fmt.Sprintf("fixes applied: %d; files changed: %d; findings left: %d", plan.Applied, len(plan.Changes), left)
}
