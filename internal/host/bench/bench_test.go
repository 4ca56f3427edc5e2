package bench

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	pprof "github.com/google/pprof/profile"

	"github.com/perflint/perflint/internal/findings/profile"
	"github.com/perflint/perflint/internal/testing/testenv"
)

func TestTimer(t *testing.T) {
	const source = `package p
func Loop(b *testing.B) {
	off()
	f := func() { inLiteral() }
	for b.Loop() {
		on()
		b.StopTimer()
		off()
		if ready { b.StartTimer() }
		on()
	}
	off()
}
func Reset(b *testing.B) {
	off()
	b.ResetTimer()
	on()
	if rare { b.StopTimer() }
	on()
	other.StopTimer()
	on()
	b.StopTimer()
	off()
	on(b)
}
func Parent(b *testing.B) {
	b.Run("", func(b *testing.B) {
		on()
	})
	off()
}`
	name := filepath.Join(t.TempDir(), "p_test.go")
	if err := os.WriteFile(name, []byte(source), 0o666); err != nil {
		t.Fatal(err)
	}
	timers, start := timerMap{}, 0
	for i, line := range strings.Split(source, "\n") {
		switch line = strings.TrimSpace(line); {
		case strings.Contains(line, "*testing.B"):
			start = i + 1
		case line == "})":
			start--
		case strings.Contains(line, "inLiteral") && timers.isOff(name, i+1, i+1):
			t.Errorf("line %d: a literal that set-up creates may run in the loop", i+1)
		case strings.HasPrefix(line, "on("), line == "off()":
			if off := timers.isOff(name, start, i+1); off != (line == "off()") {
				t.Errorf("line %d: off is %t", i+1, off)
			}
		}
	}
}

func TestCountingRuntime(t *testing.T) {
	root := strings.TrimSpace(testenv.Run(t, ".", "go", "env", "GOROOT"))
	if len((&toolchain{GOROOT: root, GOMODCACHE: t.TempDir()}).countingRuntime()) == 0 {
		t.Error("this runtime packs tiny objects in another way")
	}
	if len((&toolchain{GOROOT: root, GOMODCACHE: filepath.Dir(root)}).countingRuntime()) > 0 {
		t.Error("go refuses an overlay of the module cache")
	}
}

func TestSpreadTinyObjects(t *testing.T) {
	sample := func(objects, size int64) *pprof.Sample {
		return &pprof.Sample{Value: []int64{objects * profile.Operations}, NumLabel: map[string][]int64{"bytes": {size}}}
	}
	heap := &pprof.Profile{Sample: []*pprof.Sample{sample(5, 16), sample(59, 48)}}
	if !spreadTinyObjects(heap, 69) || heap.Sample[0].Value[0] != 10*profile.Operations || math.Abs(objectsPerOp(heap)-69) > 0.01 {
		t.Errorf("got %v and %v", heap.Sample[0].Value, heap.Sample[1].Value)
	}
}

func TestHarm(t *testing.T) {
	runs := func(allocs, bytes float64) (results []Result) {
		for range LeastRuns {
			results = append(results, Result{Allocs: allocs, Bytes: bytes})
		}
		return results
	}
	noisy := runs(10, 100)
	noisy[0].Allocs = 11
	for want, afters := range map[string][][]Result{
		"":                               {runs(10, 100), runs(9, 120), noisy},
		"B goes from 10 to 11 allocs/op": {runs(11, 50)},
		"B goes from 100 to 200 B/op":    {runs(5, 200)},
	} {
		for _, after := range afters {
			if got := (Comparison{Benchmark: &Benchmark{Name: "B"}, Before: runs(10, 100), After: after}).Harm(); got != want {
				t.Errorf("%v: got %q, want %q", after, got, want)
			}
		}
	}
}

func TestIterationsThatDiffer(t *testing.T) {
	for profiled, want := range map[float64]bool{100: true, 2900: false} {
		runs, text := []Result{{Allocs: 3000}}, new(strings.Builder)
		err := new(Suite).WriteTable(text, []Comparison{{Benchmark: &Benchmark{Profiled: profiled}, Before: runs, After: runs}})
		if err != nil || strings.Contains(text.String(), "differ") != want {
			t.Errorf("%v profiled: got %q, %v", profiled, text, err)
		}
	}
}

func TestSettled(t *testing.T) {
	same, larger, slower := Result{Allocs: 10, Nanos: 100}, Result{Allocs: 11, Nanos: 100}, Result{Allocs: 10, Nanos: 200}
	for _, c := range []struct {
		name  string
		after Result
		depth Depth
		each  time.Duration
		want  int
	}{
		{"usual", same, Depth{Runs: 6}, 0, 6},
		{"slow, with exact counts", same, Depth{Runs: 6}, time.Minute, 2},
		{"no sign of harm", same, Depth{Runs: 4, OnlyHarm: true}, 0, 1},
		{"more objects", larger, Depth{Runs: 4, OnlyHarm: true}, time.Minute, 4},
		{"more time", slower, Depth{Runs: 4, OnlyHarm: true}, 0, 8},
	} {
		var runs Comparison
		for !runs.isSettled(c.depth, true) {
			runs.Before, runs.After, runs.took = append(runs.Before, same), append(runs.After, c.after), runs.took+c.each
		}
		if len(runs.After) != c.want {
			t.Errorf("%s: %d runs, want %d", c.name, len(runs.After), c.want)
		}
	}
}
