package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/support/atomicfile"
)

// writeBaseline adds the findings of the packages to a baseline, and removes its stale entries.
func (c *command) writeBaseline(ctx context.Context) error {
	name := c.adopt.writeBaseline
	load := func() (baseline.Baseline, error) {
		old, err := baseline.Load(name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("%w; the file is unchanged", err)
		}
		return old, nil
	}
	if _, err := load(); err != nil {
		return err
	}
	packages, err := c.analyse(ctx, c.request())
	if err != nil {
		return err
	}
	if c.printErrors(packages) {
		return fmt.Errorf("%s is unchanged, because not all packages could be analysed", name)
	}
	old, err := load() // again, since the analysis may have taken long
	if err != nil {
		return err
	}
	all, err := c.configure(packages)
	if err != nil {
		return err
	}
	added, stale, err := c.audit(old, all, packages)
	if err != nil {
		return err
	}
	updated := old.Update(added, stale)
	if err := c.writeFiles(ctx, func() error { return atomicfile.Write(name, updated.Format()) }); err != nil {
		return err
	}
	c.note(fmt.Sprintf("wrote %s to %s (%d added, %d removed)", entries(updated.Len()), name, len(added), len(stale)))
	return nil
}

// noteStale says how many entries of each baseline in use no longer match.
func (c *command) noteStale(packages []driver.Package) error {
	all, err := c.configure(packages)
	if err != nil {
		return err
	}
	users := map[string][]configured{}
	for _, pkg := range all {
		if name := pkg.settings.Baseline; name != "" {
			users[name] = append(users[name], pkg)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(users)) {
		accepted, err := baseline.Load(name)
		if err != nil {
			return err
		}
		_, stale, err := c.audit(accepted, users[name], packages)
		if err != nil {
			return err
		}
		if n := len(stale); n == 1 {
			c.note(fmt.Sprintf("1 entry of baseline %s no longer matches; -write-baseline removes it", name))
		} else if n > 1 {
			c.note(fmt.Sprintf("%d entries of baseline %s no longer match; -write-baseline removes them", n, name))
		}
	}
	return nil
}

func entries(n int) string {
	if n == 1 {
		return "1 entry"
	}
	return fmt.Sprintf("%d entries", n)
}

// A configured is a package that could be analysed, with its settings.
type configured struct {
	*driver.Package
	settings *settings.Settings
}

func (c *command) configure(packages []driver.Package) ([]configured, error) {
	var result []configured
	for i, pkg := range packages {
		if pkg.Incomplete {
			continue
		}
		s, err := c.settings.For(pkg.Dir)
		if err != nil {
			return nil, err
		}
		result = append(result, configured{&packages[i], s})
	}
	return result, nil
}

// audit returns the entries that accepted lacks for some packages of a run, and those that the run
// shows to be stale. An entry for code that the run did not look at is never stale.
func (c *command) audit(accepted baseline.Baseline, packages []configured, run []driver.Package) (added, stale []baseline.Entry, err error) {
	scope := newScope(c.patterns, run)
	for _, pkg := range packages {
		scope.addModules(pkg.settings)
		without := *pkg.settings
		without.Baseline = "" // which may be about to be written for the first time
		g, err := gate.For(&without)
		if err != nil {
			return nil, nil, err
		}
		newEntries, unmatched := g.Audit(accepted.Of(pkg.Path), pkg.Findings)
		if scope.files[pkg.Dir] != nil { // the guard sees the other files too
			newEntries = scope.examined(pkg.Package, newEntries)
		}
		added, stale = append(added, newEntries...), append(stale, scope.examined(pkg.Package, unmatched)...)
	}
	for path, entries := range accepted {
		if scope.deleted(path) {
			stale = append(stale, entries...)
		}
	}
	return added, stale, nil
}
