package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/guard"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/host/output"
	"github.com/perflint/perflint/internal/host/revision"
)

// adoptOptions are the flags for code that already has findings. -baseline is a setting.
type adoptOptions struct {
	writeBaseline string
	newFromRev    string

	revision  *revision.Revision
	diffs     []guard.Diff // of hot functions, since the revision
	toldOfOld bool         // that the revision has errors
}

func (o *adoptOptions) register(fs *flag.FlagSet) {
	// An unset variable in a CI script must not quietly turn into another kind of run.
	required := func(name, usage string, value *string) {
		fs.Func(name, usage, func(text string) error {
			switch *value = text; {
			case text == "":
				return errors.New("it is empty")
			case text[0] == '-':
				return errors.New("it looks like a flag")
			}
			return nil
		})
	}
	required("write-baseline", "accept the findings of these packages in this `file`", &o.writeBaseline)
	required("new-from-rev", "show only findings that this git `revision` did not have", &o.newFromRev)
}

// given reports whether either flag is set.
func (o *adoptOptions) given() bool { return o.writeBaseline != "" || o.newFromRev != "" }

func (o *options) validateAdopt() error {
	shapesReport := o.top > 0 || o.adopt.newFromRev != "" || o.format != output.Text
	if o.adopt.writeBaseline != "" && (o.fix || shapesReport) {
		return usageError("-write-baseline cannot be used with -fix, -top, -new-from-rev, -f or -json")
	}
	return nil
}

// openRevision comes before the analysis, so that a wrong revision fails at once.
func (c *command) openRevision(ctx context.Context) (err error) {
	if c.adopt.newFromRev != "" {
		c.adopt.revision, err = revision.Open(ctx, ".", c.adopt.newFromRev)
	}
	return c.revisionError(err)
}

// runDriver runs the driver. With -new-from-rev, it marks the revision's findings as ignored.
func (c *command) runDriver(ctx context.Context, request driver.Request) ([]driver.Package, error) {
	clear(c.gates) // their profiles have read the source, which a fix may have changed
	// Only the guard needs notes, and they take most of a run. So first see whether there is hot code.
	tentative := c.adopt.revision != nil && c.format != output.Markdown && !c.namesHotCode(".")
	request.Extras.HotNotes = request.Extras.HotNotes && !tentative
	packages, err := c.driver.Run(ctx, request)
	if tentative && slices.ContainsFunc(packages, c.hasHotCode) {
		request.Extras.HotNotes = true
		packages, err = c.driver.Run(ctx, request)
	}
	if err == nil {
		err = c.matchProfiles(packages)
	}
	if err != nil || c.adopt.revision == nil {
		return packages, err
	}
	result, err := c.adopt.revision.Compare(ctx, revision.Comparison{Request: request, Run: c.driver.Run, Gate: c.gateFor}, packages)
	if err != nil {
		return nil, c.revisionError(err)
	}
	if len(result.Faults) > 0 && !c.adopt.toldOfOld {
		c.adopt.toldOfOld = true
		c.note(fmt.Sprintf("some packages do not build at %s, so all their findings count as new; the first error there: %v", c.adopt.newFromRev, result.Faults[0]))
	}
	c.adopt.diffs = result.Diffs
	return result.Packages, nil
}

func (c *command) namesHotCode(dir string) bool {
	s, err := c.settingsIn(dir)
	return err == nil && s.NamesHotCode()
}

func (c *command) settingsIn(dir string) (*settings.Settings, error) {
	dir, _ = filepath.Abs(dir)
	return c.settings.For(dir)
}

// hasHotCode needs no notes to be asked for, since a function with a directive always has them.
func (c *command) hasHotCode(pkg driver.Package) bool {
	return c.namesHotCode(pkg.Dir) || slices.ContainsFunc(pkg.Findings, func(f finding.Finding) bool { return f.Heat.Level == finding.Hot })
}

func (c *command) revisionError(err error) error {
	if err != nil {
		return fmt.Errorf("-new-from-rev=%s: %w", c.adopt.newFromRev, err)
	}
	return nil
}
