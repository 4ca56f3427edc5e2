package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/perf/benchmath"
)

// A Comparison holds the results of one benchmark, before and after a change of its code.
type Comparison struct {
	*Benchmark
	Before, After []Result
	Failure       error // of the changed code
}

// Compare runs some benchmarks as they are and with files replaced, so many times each. The two
// alternate, so that noise hits both. A benchmark whose binary stays the same has no comparison.
func (s *Suite) Compare(ctx context.Context, benchmarks []*Benchmark, overlay map[string][]byte, runs int) ([]Comparison, error) {
	var comparisons []Comparison
	benchmarks = slices.Clone(benchmarks) // they may be the suite's own list, which failures shorten
	for _, pkg := range s.Packages {
		own := slices.DeleteFunc(slices.Clone(benchmarks), func(b *Benchmark) bool { return b.Package != pkg })
		if len(own) == 0 {
			continue
		}
		some, err := s.comparePackage(ctx, own, overlay, runs)
		if err != nil {
			return nil, err
		}
		comparisons = append(comparisons, some...)
	}
	return comparisons, ctx.Err()
}

func (s *Suite) comparePackage(ctx context.Context, benchmarks []*Benchmark, overlay map[string][]byte, runs int) (comparisons []Comparison, err error) {
	pkg := benchmarks[0].Package
	s.Progress("building the benchmarks of " + pkg.Path + " with fixes")
	changed, err := s.build(ctx, pkg, overlay)
	if failure, ok := errors.AsType[Failure](err); ok {
		return []Comparison{{Benchmark: benchmarks[0], Failure: failure}}, nil
	} else if err != nil {
		return nil, err
	}
	defer os.Remove(changed)
	if same, err := s.sameCode(ctx, pkg, changed); same || err != nil {
		return nil, err
	}
	for i, b := range benchmarks {
		s.Progress(fmt.Sprintf("comparing %s (%d of %d)", b.Name, i+1, len(benchmarks)))
		c, err := s.compare(ctx, b, changed, runs)
		if err == nil {
			comparisons = append(comparisons, c)
		} else if err := s.drop(ctx, b, err); err != nil { // it fails without the change too
			return nil, err
		}
	}
	return comparisons, nil
}

// sameCode compares the hashes of content with which the binaries' build IDs end.
func (s *Suite) sameCode(ctx context.Context, pkg Package, changed string) (bool, error) {
	var hashes [2][]byte
	for i, binary := range []string{s.binaries[pkg], changed} {
		id, err := goCommand(ctx, pkg.Dir, "tool", "buildid", binary).Output()
		if err != nil {
			return false, fmt.Errorf("go tool buildid: %w", err)
		}
		hashes[i] = id[bytes.LastIndexByte(id, '/')+1:]
	}
	return bytes.Equal(hashes[0], hashes[1]), nil
}

func (s *Suite) compare(ctx context.Context, b *Benchmark, changed string, runs int) (Comparison, error) {
	c := Comparison{Benchmark: b}
	// Both sides get the same count of iterations, over which they spread what they do once.
	iterations := b.Result.Iterations
	if s.Time == "" {
		iterations = max(iterations/comparedPart, 1)
	}
	benchTime := fmt.Sprint(iterations, "x")
	for range runs {
		before, err := s.run(ctx, b, s.binaries[b.Package], benchTime)
		if err != nil {
			return c, err
		}
		after, err := s.run(ctx, b, changed, benchTime)
		if failure, ok := errors.AsType[Failure](err); ok {
			c.Failure = failure
			return c, nil
		} else if err != nil {
			return c, err
		}
		c.Before, c.After = append(c.Before, before), append(c.After, after)
	}
	return c, nil
}

// Without a Request.Time, each compared run takes this part of the profiled one.
const comparedPart = 8

// A Change is the medians of one unit before and after, and the chance of such a difference.
type Change struct {
	Before, After float64
	benchmath.Comparison
}

// Significant reports whether the difference is more than noise.
func (c Change) Significant() bool { return c.P < c.Alpha && c.Before != c.After }

func (c Comparison) Allocs() Change { return c.change(func(r Result) float64 { return r.Allocs }) }
func (c Comparison) Bytes() Change  { return c.change(func(r Result) float64 { return r.Bytes }) }
func (c Comparison) Nanos() Change  { return c.change(func(r Result) float64 { return r.Nanos }) }

func (c Comparison) change(unit func(Result) float64) Change {
	sample := func(results []Result) (*benchmath.Sample, float64) {
		values := make([]float64, len(results))
		for i, r := range results {
			values[i] = unit(r)
		}
		s := benchmath.NewSample(values, &benchmath.DefaultThresholds)
		return s, benchmath.AssumeNothing.Summary(s, 0.95).Center
	}
	before, old := sample(c.Before)
	after, now := sample(c.After)
	return Change{old, now, benchmath.AssumeNothing.Compare(before, after)}
}

// LeastRuns is the fewest with which a change can be significant.
const LeastRuns = 4

const (
	// Counts of objects vary a little with the timing of collections, which empty each sync.Pool.
	objectSlack = 0.005
	// Fewer, larger objects may round up to more bytes.
	byteSlack, sizeClass = 0.1, 16
)

// Harm says how the change makes the benchmark worse, or is empty.
func (c Comparison) Harm() string {
	if c.Failure != nil {
		return c.Failure.Error()
	}
	if a := c.Allocs(); a.Significant() && a.After > a.Before*(1+objectSlack) {
		return fmt.Sprintf("%s goes from %.0f to %.0f allocs/op", c.Name, a.Before, a.After)
	}
	if b := c.Bytes(); b.Significant() && b.After > b.Before*(1+byteSlack)+sizeClass {
		return fmt.Sprintf("%s goes from %.0f to %.0f B/op", c.Name, b.Before, b.After)
	}
	return ""
}
