package profile

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	pprof "github.com/google/pprof/profile"
)

// A Metric is something that profiles count.
type Metric int

const (
	CPUTime Metric = iota
	Objects
	Bytes
	metrics
)

func (m Metric) String() string {
	return [...]string{"CPU time", "allocated objects", "allocated bytes"}[m]
}

// values holds an amount of each metric.
type values [metrics]float64

// A Benchmark is the source of some samples. The zero value stands for all ordinary profiles.
type Benchmark struct {
	Package string // import path
	Name    string // "BenchmarkParse/large"
}

// Operations is how many of a benchmark's operations its labelled heap samples are scaled to.
const Operations = 1e6

const packageLabel, nameLabel = "perflint.package", "perflint.benchmark"

// Label marks a sample as b's.
func (b Benchmark) Label(s *pprof.Sample) {
	s.Label = map[string][]string{packageLabel: {b.Package}, nameLabel: {b.Name}}
}

func benchmarkOf(s *pprof.Sample) Benchmark {
	return Benchmark{strings.Join(s.Label[packageLabel], ""), strings.Join(s.Label[nameLabel], "")}
}

// RelativeTo names b for a reader of package pkg.
func (b Benchmark) RelativeTo(pkg string) string {
	if b.Package == pkg {
		return b.Name
	}
	return path.Base(b.Package) + "." + b.Name
}

func (b Benchmark) compare(other Benchmark) int {
	return cmp.Or(cmp.Compare(b.Package, other.Package), cmp.Compare(b.Name, other.Name))
}

// A tally keeps the amounts of each benchmark apart, so that a fast one does not drown a slow one.
type tally map[Benchmark]values

func (t tally) add(b Benchmark, v values) {
	sum := t[b]
	for m := range sum {
		sum[m] += v[m]
	}
	t[b] = sum
}

func (t tally) merge(other tally) {
	for b, v := range other {
		t.add(b, v)
	}
}

func (t tally) sum(m Metric) (sum float64) {
	for _, v := range t {
		sum += v[m]
	}
	return sum
}

// benchmarks returns the keys of t in a fixed order, on which rounding and ties depend.
func (t tally) benchmarks() []Benchmark { return slices.SortedFunc(maps.Keys(t), Benchmark.compare) }

// share returns t's part of total. Every benchmark that has any of the metric weighs the same.
func (t tally) share(m Metric, total tally) float64 {
	sum, count := 0.0, 0.0
	for _, b := range t.benchmarks() {
		sum += ratio(t[b][m], total[b][m])
	}
	if sum == 0 {
		return 0
	}
	for _, v := range total {
		if v[m] > 0 {
			count++
		}
	}
	return sum / count
}

// peak returns the benchmark in which t has the largest part of total, and that part.
func (t tally) peak(m Metric, total tally) (in Benchmark, share float64) {
	for _, b := range t.benchmarks() {
		if part := ratio(t[b][m], total[b][m]); part > share {
			in, share = b, part
		}
	}
	return in, share
}

func ratio(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return min(part/whole, 1)
}

// percent words a share.
func percent(share float64) string {
	switch p := share * 100; {
	case p == 0 || p >= 9.95:
		return fmt.Sprintf("%.0f%%", p)
	case p >= 0.05:
		return strings.TrimSuffix(fmt.Sprintf("%.1f", p), ".0") + "%"
	}
	return "under 0.1%"
}

// Count words an average number of objects.
func Count(n float64) string {
	if n >= 9.95 {
		return fmt.Sprintf("%.0f", n)
	}
	return fmt.Sprintf("%.2g", max(n, 0.001))
}
