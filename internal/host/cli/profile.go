package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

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
	benchTimeout     time.Duration
	benchCount       int
	writeHeat        string

	suite         *bench.Suite // of -bench
	failuresNoted int
	matched       bool         // the profiles have been compared with the packages
	measured      *profile.Set // those that the flags -bench and -profile give
	notes         []string     // on how well they fit
	lastLine      string
}

func (p *profiling) register(fs *flag.FlagSet) {
	fs.StringVar(&p.bench, "bench", "", "run the benchmarks that match this `regexp` and take heat from their profiles")
	fs.StringVar(&p.benchTime, "benchtime", "", "run each benchmark of -bench for this `time`, as for go test")
	fs.DurationVar(&p.benchTimeout, "benchtimeout", time.Minute, "stop a benchmark that overruns its time by this `duration`")
	fs.IntVar(&p.benchCount, "benchcount", 6, "with -bench and -fix, compare `N` runs before and after")
	fs.StringVar(&p.writeHeat, "write-heat", "", "record in this `file` the functions that -bench or -profile finds hot")
}

var benchTimeCount = regexp.MustCompile(`^[1-9]\d*x$`)

func (o *options) validateProfiling() error {
	p, given := &o.profiling, map[string]bool{}
	o.flags.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for _, name := range []string{"benchtime", "benchtimeout", "benchcount"} {
		if given[name] && p.bench == "" {
			return usageError("-" + name + " needs -bench")
		}
	}
	duration, _ := time.ParseDuration(p.benchTime)
	switch {
	case p.benchTime != "" && duration <= 0 && !benchTimeCount.MatchString(p.benchTime):
		return usageError("-benchtime must be a time such as 200ms, or a count such as 100x")
	case p.benchTimeout <= 0:
		return usageError("-benchtimeout must be positive")
	case p.benchCount < bench.LeastRuns:
		return usageError(fmt.Sprintf("-benchcount must be at least %d, for a change to be significant", bench.LeastRuns))
	case !given["write-heat"]:
		return nil
	case p.writeHeat == "" || p.writeHeat[0] == '-':
		return usageError("-write-heat needs the name of a file")
	case p.bench == "" && !given["profile"]:
		return usageError("-write-heat needs -bench or -profile")
	}
	for _, name := range []string{"fix", "top", "f", "json", "new-from-rev", "write-baseline"} {
		if given[name] {
			return usageError("-write-heat cannot be used with -" + name)
		}
	}
	return nil
}

// withProfiles does the work of check after any benchmarks, and then says what was measured.
func (c *command) withProfiles(ctx context.Context, check func(context.Context) error) error {
	p := &c.profiling
	if p.writeHeat != "" {
		// The settings may name the file before it exists. A damaged one is refused before the work.
		_, err := c.loadHeat()
		if err := errors.Join(err, c.flags.Set("heat", "")); err != nil {
			return err
		}
	}
	if p.bench == "" {
		return c.abandonable(ctx, func(ctx context.Context) error { return c.measureAndCheck(ctx, "", check) })
	}
	scratch, err := os.MkdirTemp("", "perflint-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	return c.abandonable(ctx, func(ctx context.Context) error { return c.measureAndCheck(ctx, scratch, check) })
}

func (c *command) measureAndCheck(ctx context.Context, scratch string, check func(context.Context) error) error {
	p := &c.profiling
	err := c.loadNamedProfiles()
	if err == nil && p.bench != "" {
		err = c.runBenchmarks(ctx, scratch)
	}
	if err == nil {
		err = check(ctx)
	}
	if ctx.Err() != nil {
		return err
	}
	proven := c.fix && p.suite != nil // which has ended with a list of its own
	if !proven {
		p.benchmarked().WriteBenchmarks(c.stderr)
		for _, note := range p.notes {
			c.note(note)
		}
	}
	c.noteFailures()
	if p.lastLine != "" {
		c.note(p.lastLine)
	}
	if p.failuresNoted > 0 && (err == nil || err == errFindings) {
		return errReported
	}
	return err
}

// loadNamedProfiles refuses a bad file before any analysis. The settings' own faults come up later.
func (c *command) loadNamedProfiles() error {
	s, err := c.settings.For(".")
	if err != nil || !s.HostChecksProfiles {
		return nil
	}
	_, err = profile.Load(nil, s.Profiles...)
	return err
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
		if errors.Is(err, profile.ErrEmpty) || err == nil && set.IsEmpty() {
			continue // go build takes it for no profile
		}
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
	matches := slices.DeleteFunc(set.Match(s.covers), func(m profile.Match) bool {
		return c.profiling.suite != nil && filepath.Dir(m.Name) == c.profiling.suite.Scratch // just recorded
	})
	if !strict && len(matches) > 0 {
		err = set.Check()
	}
	for _, m := range matches {
		if strict {
			err = errors.Join(err, m.Err())
		}
	}
	if err != nil {
		return err
	}
	for _, m := range matches {
		c.noteMatch(m)
	}
	if !set.Has(profile.CPUTime) && c.profiling.suite != nil {
		c.profiling.notes = append(c.profiling.notes, "the benchmarks were too short for a sample of CPU time, in which copies and indirect calls show; raise -benchtime")
	} else if !set.Has(profile.CPUTime) {
		c.profiling.notes = append(c.profiling.notes, "copies and indirect calls show only in a CPU profile")
	}
	if s.byFlag {
		set.Min, c.profiling.measured = s.min, set
	}
	return nil
}

func (c *command) noteMatch(m profile.Match) {
	c.profiling.notes = append(c.profiling.notes, fmt.Sprintf("%s: %s", relative(m.Name), m))
}

// relative shortens the name of a file below the working directory.
func relative(file string) string {
	dir, _ := os.Getwd()
	return (&output.Report{Dir: dir}).Relative(file)
}

// A profileScope is the packages of a run and the profiles that apply to them.
type profileScope struct {
	dirs          map[string]bool
	mains         []string
	modules       []settings.Module
	explicit, pgo []string
	byFlag        bool
	min           float64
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
			s.modules = appendNew(s.modules, own.ProfiledModules()...)
			s.explicit, s.pgo = appendNew(s.explicit, own.Profiles...), appendNew(s.pgo, own.PGO...)
			s.byFlag, s.min = own.HostChecksProfiles, own.ProfileMin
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
