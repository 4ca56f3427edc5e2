package cli

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/findings/guard"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/support/atomicfile"
)

// writeBaseline adds the findings of the packages to a baseline, and removes its stale entries.
func (c *command) writeBaseline(ctx context.Context) error {
	name := c.adopt.writeBaseline
	if _, err := loadForUpdate(name, baseline.Load); err != nil {
		return err
	}
	request := c.request()
	request.Extras = request.Extras.Or(finding.Extras{Tests: true, Generated: true, Notes: true}) // an entry may be of any code
	packages, err := c.analyseForUpdate(ctx, request, name)
	if err != nil {
		return err
	}
	old, err := loadForUpdate(name, baseline.Load) // again, since the analysis may have taken long
	if err != nil {
		return err
	}
	all, err := c.configure(packages)
	if err != nil {
		return err
	}
	added, stale, err := c.audit(old, all, packages, func(pkg configured) (*audit, error) {
		without := *pkg.settings
		without.Baseline = "" // which may be about to be written for the first time
		g, err := gate.For(&without)
		if err != nil {
			return nil, err
		}
		added, stale := g.Audit(old.Of(pkg.Path), pkg.Findings)
		return &audit{added, stale}, nil
	})
	if err != nil {
		return err
	}
	updated := old.Update(added, stale)
	if err := c.writeFiles(ctx, func() error { return atomicfile.Write(name, updated.Format()) }); err != nil {
		return err
	}
	c.note(fmt.Sprintf("wrote %s to %s (%d added, %d removed)", entries(updated.Len()), name, len(added), len(stale)))
	c.noteOtherBaselines(name, all, added)
	return nil
}

// noteOtherBaselines says where entries will have no effect, in a run whose modules differ in their
// baselines.
func (c *command) noteOtherBaselines(written string, packages []configured, added []baseline.Entry) {
	written, _ = filepath.Abs(written)
	if !slices.ContainsFunc(packages, func(pkg configured) bool { return pkg.settings.Baseline == written }) {
		return
	}
	gained, told := baseline.Baseline{}.Update(added, nil), map[string]bool{}
	for _, pkg := range packages {
		if s := pkg.settings; s.Baseline != written && gained.Of(pkg.Path) != nil && !told[s.Root] {
			told[s.Root] = true
			c.note(fmt.Sprintf("the settings in %s do not name %s, so the entries for its packages have no effect", relative(s.Root), relative(written)))
		}
	}
}

// noteStale says how many entries of each baseline in use no longer match.
func (c *command) noteStale(packages []driver.Package, judged judgements) error {
	users, err := c.usersOf(packages, func(s *settings.Settings) string { return s.Baseline })
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(users)) {
		accepted, err := baseline.Load(name)
		if err != nil {
			return err
		}
		_, stale, err := c.audit(accepted, users[name], packages, func(pkg configured) (*audit, error) {
			return &audit{stale: judged[pkg.Package].Unmatched}, nil
		})
		if err != nil {
			return err
		}
		// The guard's entries also match under other names, and it reports what is new itself.
		if n := len(slices.DeleteFunc(stale, guard.Owns)); n == 1 {
			c.note(fmt.Sprintf("1 entry of baseline %s no longer matches; -write-baseline removes it", name))
		} else if n > 1 {
			c.note(fmt.Sprintf("%d entries of baseline %s no longer match; -write-baseline removes them", n, name))
		}
	}
	return nil
}

// audit returns the entries that accepted lacks for some packages of a run, and those that the run
// shows to be stale. An entry for code that the run did not look at is never stale.
func (c *command) audit(accepted baseline.Baseline, packages []configured, run []driver.Package, auditOne func(configured) (*audit, error)) (added, stale []baseline.Entry, err error) {
	scope := newScope(c.patterns, run)
	audits := map[string]*audit{}
	for _, pkg := range packages {
		scope.addModules(pkg.settings)
		a, err := auditOne(pkg)
		if err != nil {
			return nil, nil, err
		}
		if a.stale = scope.examined(pkg.Package, a.stale); scope.files[pkg.Dir] != nil { // the guard sees the other files too
			a.added = scope.examined(pkg.Package, a.added)
		}
		key := baseline.PackageKey(pkg.Path)
		audits[key] = audits[key].join(a)
	}
	for _, a := range audits {
		added, stale = append(added, a.added...), append(stale, a.stale...)
	}
	for path, entries := range accepted {
		if scope.deleted(path) {
			stale = append(stale, entries...)
		}
	}
	return added, stale, nil
}

// An audit is what the entries of one import path lack, and what they have to spare.
type audit struct{ added, stale []baseline.Entry }

// join returns the audit of two packages that share their entries, as do those of two modules of one
// name. a may be nil.
func (a *audit) join(b *audit) *audit {
	if a == nil {
		return b
	}
	return &audit{append(a.added, baseline.Subtract(b.added, a.added)...), baseline.Subtract(a.stale, baseline.Subtract(a.stale, b.stale))}
}
