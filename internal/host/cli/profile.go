package cli

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"time"

	"github.com/perflint/perflint/internal/findings/heatfile"
	"github.com/perflint/perflint/internal/findings/profile"
	"github.com/perflint/perflint/internal/host/bench"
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
	lastProgress  time.Time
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
		_, err := loadForUpdate(p.writeHeat, heatfile.Load)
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
