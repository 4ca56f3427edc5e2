package bench

import (
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"

	"golang.org/x/perf/benchunit"
)

// NameOf returns the name of b, with its package's if the suite has several.
func (s *Suite) NameOf(b *Benchmark) string {
	if slices.ContainsFunc(s.Benchmarks, func(other *Benchmark) bool { return other.Package != b.Package }) {
		return b.ID().RelativeTo("")
	}
	return b.Name
}

// FormatTime words the time of an operation.
func FormatTime(nanos float64) string { return benchunit.Scale(nanos/1e9, benchunit.Decimal) + "s" }

func formatCount(n float64) string { return fmt.Sprintf("%.0f", n) }

// WriteTable writes the medians of each comparison. As in benchstat, ~ stands for a change that may
// be noise.
func (s *Suite) WriteTable(w io.Writer, comparisons []Comparison) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "benchmark\tallocs/op\t\tB/op\t\ttime/op")
	logs, allocating := 0.0, 0.0
	for _, c := range comparisons {
		allocs := c.Allocs()
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", s.NameOf(c.Benchmark), allocs.cells(formatCount), c.Bytes().cells(formatCount), c.Nanos().cells(FormatTime))
		if allocs.Before > 0 {
			logs += math.Log(max(allocs.After, 0.5) / allocs.Before) // a zero would swamp the mean
			allocating++
		}
	}
	if allocating > 1 {
		fmt.Fprintf(table, "geomean\t\t%+.1f%%\n", 100*math.Expm1(logs/allocating))
	}
	for _, c := range comparisons {
		if before := c.Allocs().Before; c.Profiled > 0 && max(before, c.Profiled) > 2*min(before, c.Profiled)+1 {
			fmt.Fprintf(table, "the iterations of %s differ: messages count the %s allocs/op of later ones\n", s.NameOf(c.Benchmark), formatCount(c.Profiled))
		}
	}
	return table.Flush()
}

func (c Change) cells(format func(float64) string) string {
	delta := "~"
	if c.Significant() && c.Before > 0 {
		delta = fmt.Sprintf("%+.1f%%", 100*(c.After/c.Before-1))
	}
	if c.IsExact && c.P >= c.Alpha && c.Significant() {
		delta += " (exact)"
	} else if c.Before != c.After {
		delta += fmt.Sprintf(" (p=%.3f)", c.P)
	}
	return fmt.Sprintf("%s -> %s\t%s", format(c.Before), format(c.After), delta)
}
