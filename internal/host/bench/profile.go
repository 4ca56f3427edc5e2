package bench

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"time"

	pprof "github.com/google/pprof/profile"

	"github.com/perflint/perflint/internal/findings/profile"
)

const (
	// Without a Request.Time, the benchmarks share timeBudget.
	timeBudget   = 10 * time.Second
	shortestTime = 100 * time.Millisecond
	longestTime  = time.Second
	mostRuns     = 4 // to reach Request.Samples

	// heapSamples is how many objects a run records, at a few microseconds each.
	heapSamples      = 50_000
	fewestIterations = 20
	// tolerance is how far a short run may be from -benchmem before a full one replaces it.
	tolerance = 0.03
)

// benchTime returns how long each benchmark is to run.
func (s *Suite) benchTime() string {
	if s.Time != "" {
		return s.Time
	}
	return min(max(timeBudget/time.Duration(max(len(s.Benchmarks), 1)), shortestTime), longestTime).String()
}

// A profiler gathers the profiles of a suite.
type profiler struct {
	*Suite
	time      string // as for -benchtime
	timers    timerMap
	counting  map[Package]string // the binaries for heap profiles
	cpu, heap map[*Benchmark][]*pprof.Profile
}

// Profile measures each benchmark, and returns the files of a CPU profile and, if any allocates, of
// a heap profile. Samples are labelled with their benchmark, and hold only what it times.
func (s *Suite) Profile(ctx context.Context) (files []string, err error) {
	p := &profiler{Suite: s, time: s.benchTime(), timers: timerMap{}, counting: map[Package]string{}}
	p.cpu, p.heap = map[*Benchmark][]*pprof.Profile{}, map[*Benchmark][]*pprof.Profile{}
	found := slices.Clone(s.Benchmarks)
	for i, b := range found {
		if !slices.Contains(s.Benchmarks, b) { // it has run with its siblings
			continue
		}
		s.Progress(fmt.Sprintf("measuring %s (%d of %d)", b.Name, i+1, len(found)))
		if err := p.measure(ctx, b); err != nil && !p.measureWithSiblings(ctx, b) {
			if err := s.drop(ctx, b, err); err != nil {
				return nil, err
			}
		}
	}
	for _, byBenchmark := range []map[*Benchmark][]*pprof.Profile{p.cpu, p.heap} {
		var profiles []*pprof.Profile
		for _, b := range s.Benchmarks {
			profiles = append(profiles, byBenchmark[b]...)
		}
		if len(profiles) > 0 {
			files = append(files, s.scratchFile(".pprof"))
			if err := save(profiles, files[len(files)-1]); err != nil {
				return nil, err
			}
		}
	}
	return files, nil
}

func (p *profiler) measure(ctx context.Context, b *Benchmark) error {
	// On a busy machine a benchmark gets only part of its time as CPU time.
	var cpu []*pprof.Profile
	for samples := 0; len(cpu) == 0 || samples < p.Samples && len(cpu) < mostRuns; {
		result, recorded, err := p.record(ctx, b, p.binaries[b.Package], p.time, "-test.cpuprofile")
		if err != nil {
			return err
		}
		b.Result, cpu = result, append(cpu, recorded)
		for _, s := range recorded.Sample {
			samples += int(s.Value[sampleCount])
		}
	}
	if b.Result.Allocs+b.Result.Bytes > 0 {
		heap, err := p.countAllocations(ctx, b)
		if err != nil {
			return err
		}
		p.heap[b] = []*pprof.Profile{heap}
	}
	p.cpu[b] = cpu
	return nil
}

// measureWithSiblings puts the function of b in place of its sub-benchmarks if b needs an earlier one, and
// reports whether it has. A profile cannot tell them apart, and those that did not fail alone may have had no input.
func (p *profiler) measureWithSiblings(ctx context.Context, b *Benchmark) bool {
	whole := &Benchmark{Package: b.Package, Name: functionOf(b.Name)}
	isPart := func(other *Benchmark) bool { return other.Package == b.Package && isWithin(other.Name, whole.Name) }
	first := slices.IndexFunc(p.Benchmarks, isPart)
	if p.Benchmarks[first] == b {
		return false
	}
	// Find has run it once, after its siblings. If it can do that alone too, they are not what it lacks.
	if _, err := p.run(ctx, b, p.binaries[b.Package], "1x"); err == nil {
		return false
	}
	for _, other := range p.Benchmarks {
		if isPart(other) {
			whole.parts = append(whole.parts, other.Name)
		}
	}
	p.Progress("measuring " + whole.Name + " as a whole, since " + b.Name + " cannot run alone")
	if p.measure(ctx, whole) != nil {
		return false
	}
	p.Benchmarks = slices.Insert(slices.DeleteFunc(p.Benchmarks, isPart), first, whole)
	return true
}

// countAllocations first records every object of a few iterations. If that disagrees with -benchmem,
// the iterations differ, and it samples as many of them as were timed.
func (p *profiler) countAllocations(ctx context.Context, b *Benchmark) (*pprof.Profile, error) {
	binary, exact, err := p.countingBinary(ctx, b.Package)
	if err != nil {
		return nil, err
	}
	timed := b.Result
	// What the collector allocates now and then must not pass for the work of a slow benchmark.
	enough := max(timed.Iterations, int(min(fewestIterations, float64(shortestTime)/timed.Nanos)))
	few := min(max(int(heapSamples/max(timed.Allocs, 1)), 1), enough)
	heap, err := p.difference(ctx, b, binary, few)
	canImprove := exact && few < timed.Iterations
	if err == nil && canImprove && !agrees(objectsPerOp(heap), timed.Allocs) {
		heap, err = p.difference(ctx, b, binary, timed.Iterations)
	}
	if err != nil {
		return nil, err
	}
	if !exact {
		p.Estimated = spreadTinyObjects(heap, timed.Allocs) || p.Estimated
	}
	b.Profiled = objectsPerOp(heap)
	return heap, nil
}

// agrees allows for -benchmem rounding down.
func agrees(profiled, benchmem float64) bool {
	return benchmem*(1-tolerance) <= profiled && profiled < (benchmem+1)*(1+tolerance)
}

// countingBinary returns a binary for heap profiles, and whether they will see every object.
func (p *profiler) countingBinary(ctx context.Context, pkg Package) (binary string, exact bool, err error) {
	if p.counting[pkg] == "" {
		p.counting[pkg] = p.binaries[pkg]
		if overlay := p.tools[pkg.Dir].countingRuntime(); len(overlay) > 0 {
			p.Progress("building the benchmarks of " + pkg.Path + " to count allocations")
			if p.counting[pkg], err = p.buildWithRuntime(ctx, pkg, overlay); err != nil {
				return "", false, err
			}
		}
	}
	return p.counting[pkg], p.counting[pkg] != p.binaries[pkg], nil
}

// difference returns the allocations of n iterations, scaled to profile.Operations. It subtracts a
// run from a longer one, which leaves out all that a process or a benchmark does once.
func (p *profiler) difference(ctx context.Context, b *Benchmark, binary string, n int) (*pprof.Profile, error) {
	const least = 2 // for one iteration, the testing package calls a benchmark once less
	rate := 1
	if b.Result.Allocs*float64(n) > 2*heapSamples {
		rate = int(b.Result.Bytes * float64(n) / heapSamples)
	}
	var runs []*pprof.Profile
	for _, iterations := range []int{least, least + n} {
		_, heap, err := p.record(ctx, b, binary, fmt.Sprint(iterations, "x"), "-test.memprofile", fmt.Sprint("-test.memprofilerate=", max(rate, 1)))
		if err != nil {
			return nil, err
		}
		runs = append(runs, heap)
	}
	runs[0].Scale(-1)
	heap, err := pprof.Merge(runs)
	if err != nil {
		return nil, err
	}
	heap.Sample = slices.DeleteFunc(heap.Sample, func(s *pprof.Sample) bool { return s.Value[allocObjects] <= 0 || isRuntimesOwn(s) })
	heap.Scale(profile.Operations / float64(n))
	return heap, nil
}

// isRuntimesOwn reports whether the runtime allocated for itself, as for a thread or a collection.
func isRuntimesOwn(s *pprof.Sample) bool {
	return !slices.ContainsFunc(s.Location, func(l *pprof.Location) bool {
		return slices.ContainsFunc(l.Line, func(at pprof.Line) bool { return !strings.HasPrefix(at.Function.Name, "runtime.") })
	})
}

// The first value of a sample, in a heap profile and in a CPU profile.
const allocObjects, sampleCount = 0, 0

func objectsPerOp(heap *pprof.Profile) (sum float64) {
	for _, s := range heap.Sample {
		sum += float64(s.Value[allocObjects])
	}
	return sum / profile.Operations
}

// spreadTinyObjects makes up for the objects that an ordinary runtime hides in blocks of 16 bytes.
// It gives those that -benchmem counts and the profile lacks to the samples of that size, and
// reports whether there were any.
func spreadTinyObjects(heap *pprof.Profile, benchmem float64) bool {
	missing, blocks := (benchmem-objectsPerOp(heap))*profile.Operations, 0.0
	samples := slices.DeleteFunc(slices.Clone(heap.Sample), func(s *pprof.Sample) bool { return !slices.Equal(s.NumLabel["bytes"], []int64{16}) })
	for _, s := range samples {
		blocks += float64(s.Value[allocObjects])
	}
	if missing <= 0 || blocks == 0 {
		return false
	}
	for _, s := range samples {
		s.Value[allocObjects] = int64(math.Round(float64(s.Value[allocObjects]) * (1 + missing/blocks)))
	}
	return true
}

// record runs a benchmark with the flag of a profile, and returns the samples of what it times.
func (p *profiler) record(ctx context.Context, b *Benchmark, binary, benchTime, flag string, flags ...string) (Result, *pprof.Profile, error) {
	name := p.scratchFile(".pprof")
	defer os.Remove(name)
	result, err := p.run(ctx, b, binary, benchTime, append(flags, flag+"="+name)...)
	if err != nil {
		return result, nil, err
	}
	var recorded *pprof.Profile
	data, err := os.ReadFile(name)
	if err == nil {
		recorded, err = pprof.ParseData(data)
	}
	if err != nil {
		return result, nil, Failure{b.Package, b.Name, "left no usable profile", err.Error()}
	}
	recorded.Sample = slices.DeleteFunc(recorded.Sample, p.timers.isUntimed)
	for _, s := range recorded.Sample {
		b.ID().Label(s)
	}
	return result, recorded.Compact(), nil
}

func save(profiles []*pprof.Profile, name string) error {
	sum, err := pprof.Merge(profiles)
	if err != nil {
		return err
	}
	var data bytes.Buffer
	if err := sum.WriteUncompressed(&data); err != nil {
		return err
	}
	return os.WriteFile(name, data.Bytes(), 0o666)
}
