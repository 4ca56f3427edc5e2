// Package bench runs the benchmarks of packages to collect their profiles.
package bench

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	pprof "github.com/google/pprof/profile"
)

// A Request names the benchmarks to run.
type Request struct {
	Dirs     []string  // of the packages
	Pattern  string    // as for go test -bench
	Time     string    // as for go test -benchtime; may be empty
	Tags     string    // as for go build -tags
	Progress io.Writer // receives the benchmarks' output
}

// The files that Run writes.
const (
	CPUFile    = "cpu.pprof"
	AllocsFile = "allocs.pprof"
)

// Run runs the benchmarks, one package at a time so that they do not disturb each other, and
// leaves the sums of their profiles in the folder out.
func Run(ctx context.Context, req Request, out string) error {
	var cpu, allocs []*pprof.Profile
	for _, dir := range req.Dirs {
		if !mayMatch(dir, req.Pattern) {
			continue
		}
		ran, err := req.run(ctx, dir, out)
		if err == nil && ran {
			if cpu, err = collect(cpu, filepath.Join(out, CPUFile)); err == nil {
				allocs, err = collect(allocs, filepath.Join(out, AllocsFile))
			}
		}
		if err != nil {
			return fmt.Errorf("-bench: in %s: %w", dir, err)
		}
	}
	if len(cpu) == 0 {
		return fmt.Errorf("-bench: no benchmark of these packages matches %q, or all were skipped", req.Pattern)
	}
	if err := save(cpu, filepath.Join(out, CPUFile)); err != nil {
		return err
	}
	return save(allocs, filepath.Join(out, AllocsFile))
}

var declaration = regexp.MustCompile(`\bfunc\s+(Benchmark[\pL\pN_]*)`)

// mayMatch spares us linking the tests of a package that has no benchmark to run.
func mayMatch(dir, pattern string) bool {
	matcher, err := regexp.Compile(pattern)
	anyWillDo := err != nil || strings.Contains(pattern, "/") // the test binary knows best
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), "_test.go") {
			text, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			for _, match := range declaration.FindAllSubmatch(text, -1) {
				if anyWillDo || matcher.Match(match[1]) {
					return true
				}
			}
		}
	}
	return false
}

// result matches the count of iterations that a benchmark prints once it is done.
var result = regexp.MustCompile(`(?m)^(Benchmark\S* *\t)? *\d+\t`)

// run profiles the benchmarks in dir and reports whether there were any. It starts the test binary
// itself, because go test would leave it running when it is cancelled.
func (req Request) run(ctx context.Context, dir, out string) (ran bool, err error) {
	binary := filepath.Join(out, "bench.exe")
	build := []string{"test", "-c", "-vet=off", "-o", binary}
	if req.Tags != "" {
		build = append(build, "-tags="+req.Tags)
	}
	if _, err := execute(ctx, dir, io.Discard, "go", build...); err != nil {
		return false, fmt.Errorf("cannot build the benchmarks: %w", err)
	}
	if _, err := os.Stat(binary); err != nil {
		return false, nil // build constraints exclude the tests
	}
	defer os.Remove(binary)
	args := []string{
		"-test.run=^$", "-test.bench=" + req.Pattern, "-test.benchmem", "-test.paniconexit0",
		"-test.cpuprofile=" + filepath.Join(out, CPUFile), "-test.memprofile=" + filepath.Join(out, AllocsFile),
		"-test.memprofilerate=65536", // eight times the usual detail, so that short runs tell small shares apart
	}
	if req.Time != "" {
		args = append(args, "-test.benchtime="+req.Time)
	}
	output, err := execute(ctx, dir, req.Progress, binary, args...)
	if err != nil {
		return false, fmt.Errorf("a benchmark failed: %w", err)
	}
	return result.Match(output), nil
}

// execute runs a program and returns its output, the end of which is also in any error.
func execute(ctx context.Context, dir string, echo io.Writer, program string, args ...string) ([]byte, error) {
	var output bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = dir, 5*time.Second
	cmd.Stdout = io.MultiWriter(&output, echo)
	cmd.Stderr = cmd.Stdout
	if err := cmd.Run(); err != nil {
		const most = 16 << 10
		return nil, fmt.Errorf("%w\n%s", err, bytes.TrimSpace(output.Bytes()[max(output.Len()-most, 0):]))
	}
	return output.Bytes(), nil
}

// overhead matches what a test binary does besides its benchmarks. Where these allocate little, it
// would pass for the bulk of the cost.
var overhead = regexp.MustCompile(`^runtime\.doInit|^runtime/pprof\.`)

// collect adds the profile in a file to profiles.
func collect(profiles []*pprof.Profile, name string) ([]*pprof.Profile, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	p, err := pprof.ParseData(data)
	if err != nil {
		return nil, fmt.Errorf("the benchmarks left no usable %s: %w", filepath.Base(name), err)
	}
	p.FilterSamplesByName(nil, overhead, nil, nil)
	return append(profiles, p), nil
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
