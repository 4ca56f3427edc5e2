package output

import (
	_ "embed"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/perflint/perflint/internal/findings/profile"
)

// An Account is what a run with -bench or -profile measured, and how much of it the report covers.
type Account struct {
	Benchmarks []Benchmark
	Failures   []string         // of benchmarks
	Shares     *profile.Account // nil if nothing was sampled
}

// A Benchmark is the cost of one operation.
type Benchmark struct {
	Name          string
	Allocs, Bytes float64 // as go test -benchmem gives them
	Time          string
	Profiled      string // the allocations that the profile has
}

//go:embed page/account.html
var accountHTML string

// WriteBenchmarks writes a table of the benchmarks, if there are any.
func (a *Account) WriteBenchmarks(w io.Writer) error {
	if len(a.Benchmarks) == 0 {
		return nil
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "benchmark\ttime/op\tB/op\tallocs/op\tprofiled")
	for _, b := range a.Benchmarks {
		fmt.Fprintf(table, "%s\t%s\t%.0f\t%.0f\t%s\n", b.Name, b.Time, b.Bytes, b.Allocs, b.Profiled)
	}
	return table.Flush()
}

// A part is one segment of the page's bar.
type part struct {
	Class, Label string
	Percent      int
}

// Parts returns the shares for the page, the most useful first.
func (a *Account) Parts() []part {
	p := a.Shares.Percentages()
	return []part{
		{"has-fix", "with a fix", p[profile.Fix]},
		{"has-remedy", "with a remedy", p[profile.Remedy]},
		{"has-note", "with only a note", p[profile.OnlyNote]},
		{"has-nothing", "with nothing", p[profile.Nothing]},
	}
}
