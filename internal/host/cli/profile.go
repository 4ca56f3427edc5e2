package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/profile"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/bench"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/host/output"
)

// profiling holds the flags that only the command has, and what became of the run's profiles.
// -bench runs the user's code, so no settings file and no other host can ask for it.
type profiling struct {
	bench, benchTime string

	benchDir string   // holds the profiles of -bench
	matched  bool     // the profiles have been compared with the packages
	notes    []string // on how well they fit
}

func (p *profiling) register(fs *flag.FlagSet) {
	fs.StringVar(&p.bench, "bench", "", "run the benchmarks that match this `regexp` and take heat from their profiles")
	fs.StringVar(&p.benchTime, "benchtime", "", "run each benchmark of -bench for this `time`, as for go test")
}

// withProfiles does the work of check, after any benchmarks, and then says how the profiles fitted.
func (c *command) withProfiles(ctx context.Context, check func(context.Context) error) error {
	if c.profiling.bench == "" && c.profiling.benchTime != "" {
		return usageError("-benchtime needs -bench")
	}
	if err := c.abandonable(ctx, c.loadNamedProfiles); err != nil {
		return err
	}
	if c.profiling.bench != "" {
		dir, err := os.MkdirTemp("", "perflint-bench-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(dir)
		if err := c.abandonable(ctx, func(ctx context.Context) error { return c.runBenchmarks(ctx, dir) }); err != nil {
			return err
		}
	}
	return c.abandonable(ctx, func(ctx context.Context) error {
		err := check(ctx)
		for _, note := range c.profiling.notes {
			c.note(note)
		}
		return err
	})
}

// loadNamedProfiles refuses a bad file before any analysis. The settings' own faults come up later.
func (c *command) loadNamedProfiles(context.Context) error {
	s, err := c.settings.For(".")
	if err != nil || !s.HostChecksProfiles {
		return nil
	}
	_, err = profile.Load(nil, s.Profiles...)
	return err
}

func (c *command) runBenchmarks(ctx context.Context, out string) error {
	packages, err := c.driver.Run(ctx, c.request())
	if err != nil {
		return err
	}
	if c.printErrors(packages) {
		return errReported
	}
	request := bench.Request{Pattern: c.profiling.bench, Time: c.profiling.benchTime, Tags: c.tags, Progress: io.Discard}
	if c.onTerminal() {
		request.Progress = c.stderr
	}
	for _, pkg := range packages {
		request.Dirs = appendNew(request.Dirs, pkg.Dir)
	}
	if err := bench.Run(ctx, request, out); err != nil {
		return err
	}
	c.profiling.benchDir = out
	return errors.Join(
		c.flags.Set("profile", filepath.Join(out, bench.CPUFile)),
		c.flags.Set("profile", filepath.Join(out, bench.AllocsFile)),
	)
}

// matchProfiles tells the settings of the run's main packages, and compares the profiles with its
// packages. Only the first call counts: later ones see fixed or older code.
func (c *command) matchProfiles(packages []driver.Package) error {
	if c.profiling.matched {
		return nil
	}
	c.profiling.matched = true
	s, err := c.survey(packages)
	if err != nil || len(s.explicit)+len(s.pgo) == 0 {
		return err
	}
	if len(s.explicit) > 0 {
		return c.matchExplicit(s)
	}
	for _, name := range s.pgo {
		set, err := profile.Load(s.modules, name)
		if err == nil && slices.Contains(s.mains, filepath.Dir(name)) {
			err = set.Check()
		}
		if err != nil {
			return err
		}
		if m := set.Match(s.covers)[0]; m.Share+m.Stale > 0 {
			c.noteMatch(m)
		}
	}
	return nil
}

// matchExplicit fails if a profile that the user named for these packages has nothing of them.
// Some files, as a hook passes them, may well be idle, and so may the packages under a profile
// that the settings name for a whole module.
func (c *command) matchExplicit(s *profileScope) error {
	set, err := profile.Load(s.modules, s.explicit...)
	if err != nil {
		return err
	}
	strict := s.byFlag && !slices.ContainsFunc(c.patterns, func(p string) bool { return strings.HasSuffix(p, ".go") })
	matches := set.Match(s.covers)
	switch {
	case c.profiling.benchDir != "" && !slices.ContainsFunc(matches, func(m profile.Match) bool { return m.Share > 0 }):
		return errors.New("-bench: the benchmarks were too short to leave a sample in these packages; raise -benchtime")
	case c.profiling.benchDir == "" && !strict:
		err = set.Check()
	}
	for _, m := range matches {
		// Benchmarks that allocate nothing are no error.
		if strict && filepath.Dir(m.Name) != c.profiling.benchDir {
			err = errors.Join(err, m.Err())
		}
	}
	if err != nil {
		return err
	}
	for _, m := range matches {
		c.noteMatch(m)
	}
	if !set.HasCPU() {
		c.profiling.notes = append(c.profiling.notes, "copies and indirect calls show only in a CPU profile")
	}
	return nil
}

func (c *command) noteMatch(m profile.Match) {
	dir, _ := os.Getwd()
	name := (&output.Report{Dir: dir}).Relative(m.Name)
	if filepath.Dir(m.Name) == c.profiling.benchDir {
		name = "benchmarks"
	}
	c.profiling.notes = append(c.profiling.notes, fmt.Sprintf("%s: %s", name, m))
}

// A profileScope is the packages of a run and the profiles that apply to them.
type profileScope struct {
	dirs          map[string]bool
	mains         []string
	modules       []settings.Module
	explicit, pgo []string
	byFlag        bool
}

func (s *profileScope) covers(dir string) bool { return s.dirs[dir] }

func (c *command) survey(packages []driver.Package) (*profileScope, error) {
	s := &profileScope{dirs: map[string]bool{}}
	for _, pkg := range packages {
		if pkg.Name == "main" {
			s.mains = append(s.mains, pkg.Dir)
		}
	}
	c.settings.SetMains(s.mains)
	seen := map[*settings.Settings]bool{}
	for _, pkg := range packages {
		if pkg.Dir == "" {
			continue // it could not be found
		}
		s.dirs[pkg.Dir] = true
		own, err := c.settings.For(pkg.Dir)
		if err != nil {
			return nil, err
		}
		if !seen[own] && len(own.Profiles)+len(own.PGO) > 0 {
			seen[own] = true
			s.modules = appendNew(s.modules, own.Modules()...)
			s.explicit, s.pgo = appendNew(s.explicit, own.Profiles...), appendNew(s.pgo, own.PGO...)
			s.byFlag = own.HostChecksProfiles
		}
		if i := slices.Index(s.modules, settings.Module{Dir: pkg.Dir}); i >= 0 { // GOPATH mode
			s.modules[i].Path = pkg.Path
		}
	}
	return s, nil
}

func appendNew[T comparable](list []T, elements ...T) []T {
	for _, e := range elements {
		if !slices.Contains(list, e) {
			list = append(list, e)
		}
	}
	return list
}
