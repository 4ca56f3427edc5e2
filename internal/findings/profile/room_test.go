package profile

import (
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/findings/finding"
)

func TestCapacity(t *testing.T) {
	// Elements have 16 bytes. Line 2 appends, and line 5 returns the slice.
	for _, c := range []struct {
		name, samples string
		want          int64
	}{
		{"all reach 8", "10x16 p.F+2, 10x32 p.F+2, 10x64 p.F+2, 10x128 p.F+2", 8},
		{"longer than any capacity", "1x16 p.F+2, 1x32 p.F+2, 1x64 p.F+2, 1x128 p.F+2, 1x256 p.F+2, 1x512 p.F+2", 16},
		{"one element", "10x16 p.F+2", 0},
		{"few get longer", "100x16 p.F+2, 5x32 p.F+2, 5x64 p.F+2, 5x128 p.F+2", 0},
		{"half reach 4", "100x16 p.F+2, 100x32 p.F+2, 50x64 p.F+2, 12x128 p.F+2", 4},
		{"other code appends first", "10x128 p.F+2, 10x256 p.F+2", 0},
		{"the first are on the stack", "10x64 p.F+2, 10x128 p.F+2", 8},
		{"most are allocated only when returned", "1000x16 p.F+5, 10x64 p.F+2, 10x128 p.F+2", 0},
		{"one benchmark would waste", "BenchmarkA 9x16 p.F+2, BenchmarkA 9x32 p.F+2, BenchmarkB 1x16 p.F+2", 0},
	} {
		f := findingAt("prealloc/growth", "/src/any.go", 102, "s")
		f.Func.EndLine = 106
		exit := findingAt("", "/src/any.go", 105, "").Span
		f.Room = &finding.Room{Element: 16, Capacities: []int64{2, 4, 8, 16}, Exits: []finding.Span{exit}}
		if got := setOf(t, "allocs\n"+strings.ReplaceAll(c.samples, ",", "\n")).Capacity(&f); got != c.want {
			t.Errorf("%s: got %d, want %d", c.name, got, c.want)
		}
	}
}

func TestAllocatesOnce(t *testing.T) {
	for _, c := range []struct {
		name, profile string
		want          bool
	}{
		{"a map's first group", "allocs, BenchmarkA 100x288 p.F+2", true},
		{"few get larger", "allocs, BenchmarkA 100x288 p.F+2, BenchmarkA 2x576 p.F+2", true},
		{"all get larger", "allocs, BenchmarkA 100x288 p.F+2, BenchmarkA 100x576 p.F+2", false},
		{"it grows in one benchmark", "allocs, BenchmarkA 100x16 p.F+2, BenchmarkB 1x16 p.F+2, BenchmarkB 1x32 p.F+2", false},
		{"it has room", "allocs, BenchmarkA 100x288 p.F+3", true},
		{"a sampled profile", "allocs, 1x288 p.F+2", false},
		{"no heap profile", "cpu, 50 p.F+2 runtime.growslice", false},
	} {
		f := findingAt(finding.Regrown, "/src/any.go", 102, "s")
		if got := setOf(t, strings.ReplaceAll(c.profile, ",", "\n")).AllocatesOnce(&f); got != c.want {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
