package bench

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/perf/benchmath"
)

// A Comparison holds the results of one benchmark, before and after a change of its code.
type Comparison struct {
	*Benchmark
	Before, After []Result
	Failure       error // of the changed code

	took time.Duration
}

// A Depth says how far a comparison goes.
type Depth struct {
	Runs     int  // of each side
	OnlyHarm bool // it ends as soon as nothing is worse
}

// Compare runs some benchmarks as they are and with files replaced. The two alternate, so that noise
// hits both. A benchmark whose binary stays the same has no comparison.
func (s *Suite) Compare(ctx context.Context, benchmarks []*Benchmark, overlay map[string][]byte, depth Depth) ([]Comparison, error) {
	var comparisons []Comparison
	benchmarks = slices.Clone(benchmarks) // they may be the suite's own list, which failures shorten
	for _, pkg := range s.Packages {
		own := slices.DeleteFunc(slices.Clone(benchmarks), func(b *Benchmark) bool { return b.Package != pkg })
		if len(own) == 0 {
			continue
		}
		some, err := s.comparePackage(ctx, own, overlay, depth)
		if err != nil {
			return nil, err
		}
		comparisons = append(comparisons, some...)
	}
	return comparisons, ctx.Err()
}

// A version is a benchmark in one binary.
type version struct {
	*Benchmark
	content string
}

func (s *Suite) comparePackage(ctx context.Context, benchmarks []*Benchmark, overlay map[string][]byte, depth Depth) (comparisons []Comparison, err error) {
	pkg := benchmarks[0].Package
	s.Progress("building the benchmarks of " + pkg.Path + " with fixes")
	changed, err := s.build(ctx, pkg, overlay)
	if failure, ok := errors.AsType[Failure](err); ok {
		return []Comparison{{Benchmark: benchmarks[0], Failure: failure}}, nil
	} else if err != nil {
		return nil, err
	}
	defer os.Remove(changed)
	before, err := contentID(ctx, pkg, s.binaries[pkg])
	after, other := contentID(ctx, pkg, changed)
	if err = cmp.Or(err, other); err != nil || before == after {
		return nil, err
	}
	for i, b := range benchmarks {
		s.Progress(fmt.Sprintf("comparing %s (%d of %d)", b.Name, i+1, len(benchmarks)))
		// Runs of the same code that showed no harm still count, as when fixes elsewhere were taken back.
		c := s.harmless[version{b, after}]
		c.Benchmark = b
		if err := s.compare(ctx, &c, changed, depth); err != nil {
			if err := s.drop(ctx, b, err); err != nil { // it fails without the change too
				return nil, err
			}
			continue
		}
		if comparisons = append(comparisons, c); c.Harm() == "" {
			s.harmless[version{b, after}] = c
		}
	}
	return comparisons, nil
}

// contentID returns the hash of content with which the build ID of a binary ends.
func contentID(ctx context.Context, pkg Package, binary string) (string, error) {
	id, err := goCommand(ctx, pkg.Dir, "tool", "buildid", binary).Output()
	if err != nil {
		return "", fmt.Errorf("go tool buildid: %w", err)
	}
	return string(id[bytes.LastIndexByte(id, '/')+1:]), nil
}

// compare adds runs to c until it has enough.
func (s *Suite) compare(ctx context.Context, c *Comparison, changed string, depth Depth) error {
	// Both sides get the same count of iterations, over which they spread what they do once.
	iterations := c.Result.Iterations
	if s.Time == "" {
		iterations = min(max(int(float64(comparedTime)/c.Result.Nanos), 1), iterations)
	}
	benchTime := fmt.Sprint(iterations, "x")
	for !c.isSettled(depth, s.Time == "") {
		start := time.Now()
		before, err := s.run(ctx, c.Benchmark, s.binaries[c.Package], benchTime)
		if err != nil {
			return err
		}
		after, err := s.run(ctx, c.Benchmark, changed, benchTime)
		if failure, ok := errors.AsType[Failure](err); ok {
			c.Failure = failure
			return nil
		} else if err != nil {
			return err
		}
		c.Before, c.After, c.took = append(c.Before, before), append(c.After, after), c.took+time.Since(start)
	}
	return nil
}

// Without a Request.Time, each compared run takes comparedTime, and a slow benchmark gets fewer once they have taken patience.
const (
	comparedTime = 40 * time.Millisecond
	patience     = 5 * time.Second
)

// isSettled reports whether c needs no more runs.
func (c Comparison) isSettled(depth Depth, mayHurry bool) bool {
	runs := len(c.After)
	switch {
	case runs == 0:
		return false
	case c.seemsSlower():
		return runs >= 2*depth.Runs // a busy machine seldom slows one side for so long
	case c.seemsLarger():
		return runs >= depth.Runs
	}
	return depth.OnlyHarm || runs >= depth.Runs || mayHurry && c.took > patience && c.Allocs().IsExact
}

// A Change is the medians of one unit before and after, and the chance of such a difference.
type Change struct {
	Before, After float64
	IsExact       bool // several runs of each side gave the same count
	benchmath.Comparison
}

// Significant reports whether the difference is more than noise.
func (c Change) Significant() bool { return (c.IsExact || c.P < c.Alpha) && c.Before != c.After }

func allocs(r Result) float64 { return r.Allocs }
func size(r Result) float64   { return r.Bytes }
func nanos(r Result) float64  { return r.Nanos }

func (c Comparison) Allocs() Change { return c.change(allocs) }
func (c Comparison) Bytes() Change  { return c.change(size) }
func (c Comparison) Nanos() Change  { return c.change(nanos) }

func (c Comparison) change(unit func(Result) float64) Change {
	before, after := sample(c.Before, unit), sample(c.After, unit)
	median := func(s *benchmath.Sample) float64 { return benchmath.AssumeNothing.Summary(s, 0.95).Center }
	repeats := func(s *benchmath.Sample) bool { return len(s.Values) > 1 && s.Values[0] == s.Values[len(s.Values)-1] }
	return Change{median(before), median(after), repeats(before) && repeats(after), benchmath.AssumeNothing.Compare(before, after)}
}

// sample returns the values of one unit, in ascending order.
func sample(results []Result, unit func(Result) float64) *benchmath.Sample {
	values := make([]float64, len(results))
	for i, r := range results {
		values[i] = unit(r)
	}
	return benchmath.NewSample(values, &benchmath.DefaultThresholds)
}

// LeastRuns is the fewest with which a change of time can be significant.
const LeastRuns = 4

const (
	// Counts of objects vary a little with the timing of collections, which empty each sync.Pool.
	objectSlack = 0.005
	// Fewer, larger objects may round up to more bytes.
	byteSlack, sizeClass = 0.1, 16
	// Where the linker puts a loop changes its time.
	timeSlack, fewNanos = 0.1, 5
)

func (c Change) exceeds(part, amount float64) bool { return c.After > c.Before*(1+part)+amount }

func (c Comparison) seemsLarger() bool {
	return c.Allocs().exceeds(objectSlack, 0) || c.Bytes().exceeds(byteSlack, sizeClass)
}

// seemsSlower also compares the fastest runs, which other work on the machine has disturbed least.
func (c Comparison) seemsSlower() bool {
	fastest := Change{Before: sample(c.Before, nanos).Values[0], After: sample(c.After, nanos).Values[0]}
	return fastest.exceeds(timeSlack, fewNanos) && c.Nanos().exceeds(timeSlack, fewNanos)
}

// Harm says how the change makes the benchmark worse, or is empty.
func (c Comparison) Harm() string {
	if c.Failure != nil {
		return c.Failure.Error()
	}
	if a := c.Allocs(); a.Significant() && a.exceeds(objectSlack, 0) {
		return fmt.Sprintf("%s goes from %.0f to %.0f allocs/op", c.Name, a.Before, a.After)
	}
	if b := c.Bytes(); b.Significant() && b.exceeds(byteSlack, sizeClass) {
		return fmt.Sprintf("%s goes from %.0f to %.0f B/op", c.Name, b.Before, b.After)
	}
	// Many benchmarks are compared, so the usual level would often blame a fix for noise.
	const strictAlpha = 0.01
	if t := c.Nanos(); t.P < strictAlpha && c.seemsSlower() {
		return fmt.Sprintf("%s goes from %s to %s", c.Name, FormatTime(t.Before), FormatTime(t.After))
	}
	return ""
}

// Gains reports whether the change makes the benchmark allocate less or run faster.
func (c Comparison) Gains() bool {
	falls := func(change Change) bool { return change.Significant() && change.After < change.Before }
	return c.Failure == nil && (falls(c.Allocs()) || falls(c.Bytes()) || falls(c.Nanos()))
}
