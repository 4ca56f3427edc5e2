// Package bench runs the benchmarks of packages: to profile them, and to compare two versions of
// their code.
//
// Every benchmark, down to its sub-benchmarks, runs in a process of its own. One that fails or hangs
// is named and left out, and takes no other with it. Only sub-benchmarks that depend on each other run together.
package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/perflint/perflint/internal/findings/profile"
)

// A Request names the benchmarks to run.
type Request struct {
	Packages []Package
	Pattern  string        // as for go test -bench
	Time     string        // as for go test -benchtime; if empty, the more benchmarks the shorter
	Samples  int           // of CPU time that each benchmark should get, if a few more runs can give them
	Tags     string        // as for go build -tags
	Timeout  time.Duration // for one run of one benchmark, on top of Time
	Scratch  string        // a folder for binaries and profiles
	Progress func(doing string)
}

// A Package is one whose tests may have benchmarks.
type Package struct {
	Path, Dir  string
	Standalone bool // go.work leaves its module out
}

// A Suite is the benchmarks that a request found.
type Suite struct {
	Request
	Benchmarks []*Benchmark // those that have not failed
	Failures   []Failure

	// Estimated says that the counts of objects under 16 bytes are not exact.
	Estimated bool

	tools    map[string]*toolchain // by folder
	binaries map[Package]string
	harmless map[version]Comparison
	files    int // in Scratch
}

// A Benchmark is one that has no sub-benchmarks, or a function whose sub-benchmarks cannot run apart.
type Benchmark struct {
	Package  Package
	Name     string
	Result   Result  // as go test -benchmem gives it
	Profiled float64 // the allocations of one operation, by the profile

	parts []string // those sub-benchmarks; one operation is one of each
}

// leaves names the benchmarks that run for b, and give a result.
func (b *Benchmark) leaves() []string {
	if b.parts != nil {
		return b.parts
	}
	return []string{b.Name}
}

// ID names b in a profile.
func (b *Benchmark) ID() profile.Benchmark {
	return profile.Benchmark{Package: b.Package.Path, Name: b.Name}
}

// A Result is the cost of one operation.
type Result struct {
	Iterations           int
	Nanos, Bytes, Allocs float64
}

// plus returns the cost of one operation of each.
func (r Result) plus(other Result) Result {
	fewest := min(cmp.Or(r.Iterations, other.Iterations), other.Iterations)
	return Result{fewest, r.Nanos + other.Nanos, r.Bytes + other.Bytes, r.Allocs + other.Allocs}
}

// A Failure is a benchmark that gave no result, or a package whose benchmarks cannot run.
type Failure struct {
	Package Package
	Name    string // empty for the whole package
	Reason  string // "failed", "panicked"
	Output  string // the part that tells why
}

func (f Failure) Error() string {
	text := fmt.Sprintf("%s in %s %s", cmp.Or(f.Name, "the benchmarks"), f.Package.Path, f.Reason)
	if f.Output != "" {
		text += ":\n\t" + strings.ReplaceAll(f.Output, "\n", "\n\t")
	}
	return text
}

// survive records a Failure, and returns any other error.
func (s *Suite) survive(ctx context.Context, err error) error {
	if failure, ok := errors.AsType[Failure](err); ok && ctx.Err() == nil {
		s.Failures = append(s.Failures, failure)
		return nil
	}
	return cmp.Or(ctx.Err(), err)
}

// drop is survive for the error of a benchmark, which then leaves the suite.
func (s *Suite) drop(ctx context.Context, b *Benchmark, err error) error {
	s.Benchmarks = slices.DeleteFunc(s.Benchmarks, func(other *Benchmark) bool { return other == b })
	return s.survive(ctx, err)
}

// exactly returns the pattern of go test for one benchmark and those below it.
func exactly(name string) string {
	return "^" + strings.ReplaceAll(regexp.QuoteMeta(name), "/", "$/^") + "$"
}

// isWithin reports whether a benchmark is parent, or lies below it.
func isWithin(name, parent string) bool { return name == parent || strings.HasPrefix(name, parent+"/") }

// functionOf returns the top-level benchmark of a name.
func functionOf(name string) string {
	function, _, _ := strings.Cut(name, "/")
	return function
}

// scratchFile returns a new name in the scratch folder.
func (s *Suite) scratchFile(suffix string) string {
	s.files++
	return filepath.Join(s.Scratch, fmt.Sprint(s.files, suffix))
}

// Has reports whether a benchmark exists. It is sure only if it found that one, or ran all the
// sub-benchmarks of its function.
func (s *Suite) Has(id profile.Benchmark) (found, sure bool) {
	function := functionOf(id.Name)
	for _, b := range s.Benchmarks {
		if b.ID() == id {
			return true, true
		}
		sure = sure || b.Package.Path == id.Package && isWithin(b.Name, function)
	}
	failed := slices.ContainsFunc(s.Failures, func(f Failure) bool { return f.Package.Path == id.Package && isWithin(f.Name, function) })
	return false, sure && !failed && !strings.Contains(s.Pattern, "/")
}
