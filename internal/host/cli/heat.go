package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/heatfile"
	"github.com/perflint/perflint/internal/findings/profile"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/support/atomicfile"
)

// writeHeat brings the heat file up to date with the run's benchmarks or profiles.
func (c *command) writeHeat(ctx context.Context) error {
	name := c.profiling.writeHeat
	packages, err := c.analyseForUpdate(ctx, c.request(), name)
	if err != nil {
		return err
	}
	set := c.profiling.measured
	if set == nil {
		return usageError("-write-heat needs -bench or -profile")
	}
	old, err := loadForUpdate(name, heatfile.Load)
	if err != nil {
		return err
	}
	all, err := c.configure(packages)
	if err != nil {
		return err
	}
	folders := c.foldersOf(all, packages)
	stale := staleFunctions(old, folders, nil)
	updated := old.Update(heatfile.Measurement{
		Readings: set.Readings(), Sources: set.Sources(), Min: set.Min,
		// A benchmark speaks for all that it calls, and a profile for the packages that were named.
		Covers: func(pkgPath string, source profile.Source) bool {
			return source.Profile == "" || folders(pkgPath) != ""
		},
		Gone: func(fn heatfile.Func, e heatfile.Entry) bool {
			return stale[fn.Declared()] || c.isGone(e.Source.Benchmark, folders)
		},
	})
	if err := c.writeFiles(ctx, func() error { return atomicfile.Write(name, updated.Format()) }); err != nil {
		return err
	}
	c.profiling.lastLine = fmt.Sprintf("wrote %s to %s (%d added, %d removed)", entries(updated.Len()), name, updated.Missing(old), old.Missing(updated))
	return nil
}

// foldersOf returns a function that gives the folder of a package that the run covers, or would
// have covered had it not been deleted. For any other package it gives "".
func (c *command) foldersOf(covered []configured, run []driver.Package) func(pkgPath string) string {
	scope, folders := newScope(c.patterns, run), map[string]string{}
	for _, pkg := range covered {
		scope.addModules(pkg.settings)
		folders[baseline.PackageKey(pkg.Path)] = pkg.Dir
	}
	return func(pkgPath string) string {
		if _, known := folders[pkgPath]; !known {
			if folders[pkgPath] = ""; scope.deleted(pkgPath) {
				folders[pkgPath], _ = scope.folderOf(pkgPath)
			}
		}
		return folders[pkgPath]
	}
}

// staleFunctions returns the functions of a heat file that the run shows to be gone. Those of
// some packages may be known already.
func staleFunctions(heat heatfile.File, folders func(pkgPath string) string, known map[string][]string) map[heatfile.Func]bool {
	stale := map[heatfile.Func]bool{}
	for pkgPath, names := range heat.Names() {
		gone, isKnown := known[pkgPath]
		if !isKnown && folders(pkgPath) != "" {
			gone = slices.Collect(maps.Keys(heatfile.Undeclared(folders(pkgPath), names, false)))
		}
		for _, name := range gone {
			stale[heatfile.Func{Package: pkgPath, Name: name}] = true
		}
	}
	return stale
}

// isGone reports whether the run shows that a benchmark no longer exists.
func (c *command) isGone(b profile.Benchmark, folders func(pkgPath string) string) bool {
	if b.Name == "" || c.profiling.suite == nil || folders(b.Package) == "" {
		return false
	}
	if found, sure := c.profiling.suite.Has(b); sure {
		return !found
	}
	function, _, _ := strings.Cut(b.Name, "/")
	return heatfile.Undeclared(folders(b.Package), []string{function}, true)[function]
}

// noteStaleHeat says how many entries of each heat file in use name no function.
func (c *command) noteStaleHeat(packages []driver.Package, judged judgements) error {
	users, err := c.usersOf(packages, func(s *settings.Settings) string { return s.HeatFile })
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(users)) {
		heat, err := heatfile.Load(name)
		if err != nil {
			return err
		}
		n, known := 0, map[string][]string{}
		for _, pkg := range users[name] {
			known[baseline.PackageKey(pkg.Path)] = judged[pkg.Package].Undeclared
		}
		stale := staleFunctions(heat, c.foldersOf(users[name], packages), known)
		for fn, entries := range heat {
			if stale[fn.Declared()] {
				n += len(entries)
			}
		}
		if n == 1 {
			c.note(fmt.Sprintf("1 entry of heat file %s names no function any more; -write-heat removes it", name))
		} else if n > 1 {
			c.note(fmt.Sprintf("%d entries of heat file %s name no function any more; -write-heat removes them", n, name))
		}
	}
	return nil
}
