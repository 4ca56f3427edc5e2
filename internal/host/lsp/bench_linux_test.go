package lsp

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/perflint/perflint/internal/testing/testenv"
)

// The benchmarks edit a file of a real module, in memory: PERFLINT_BENCH_DIR names the module's
// folder, and PERFLINT_BENCH_FILE a file in it that imports fmt.

// A typist edits a function that it has added to that file.
type typist struct {
	*editor
	file  string
	edits int
}

func newTypist(b *testing.B, program string) *typist {
	root, file := os.Getenv("PERFLINT_BENCH_DIR"), os.Getenv("PERFLINT_BENCH_FILE")
	if root == "" || file == "" {
		b.Skip("set PERFLINT_BENCH_DIR and PERFLINT_BENCH_FILE")
	}
	testenv.Host(b, "gopls")
	root, _ = filepath.Abs(root)
	t := &typist{editor: start(b, root, program), file: file}
	t.openWith(file, t.read(file)+"\nfunc Typed(id int) string { return fmt.Sprintf(\"edit0.%d\", id) }\n")
	t.hover(file, "Typed(")
	return t
}

func (t *typist) word() string { return fmt.Sprintf("edit%d.", t.edits) }

// key makes a text that no cache has seen.
func (t *typist) key() {
	old := t.word()
	t.edits++
	t.replace(t.file, old, t.word())
}

// refreshed waits for the finding that quotes the last edit.
func (t *typist) refreshed() {
	t.shows(t.file, "the new finding", func(p publication) bool {
		return slices.ContainsFunc(p.from(source), func(d diagnostic) bool { return strings.Contains(d.Message, t.word()) })
	})
}

func timed(f func()) time.Duration {
	began := time.Now()
	f()
	return time.Since(began)
}

func percentile(times []time.Duration, p int) float64 {
	slices.Sort(times)
	return times[len(times)*p/100].Seconds() * 1000
}

// BenchmarkRefresh times a keystroke until its finding arrives, while gopls does its own work.
func BenchmarkRefresh(b *testing.B) {
	t := newTypist(b, testenv.Build(b, "perflint-gopls"))
	t.refreshed()
	var times []time.Duration
	for b.Loop() {
		time.Sleep(500 * time.Millisecond)
		times = append(times, timed(func() { t.key(); t.refreshed() }))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(times, 50), "median-ms")
	b.ReportMetric(percentile(times, 90), "p90-ms")
}

// BenchmarkHover sends the same request in turn to gopls and to gopls behind the proxy.
func BenchmarkHover(b *testing.B) {
	direct, proxied := newTypist(b, "gopls"), newTypist(b, testenv.Build(b, "perflint-gopls"))
	proxied.refreshed()
	params := fields{"textDocument": direct.document(direct.file), "position": direct.find(direct.file, "Typed(").Start}
	times := map[*typist][]time.Duration{}
	for b.Loop() {
		for _, t := range []*typist{direct, proxied} {
			times[t] = append(times[t], timed(func() { call[struct{}](t.editor, "textDocument/hover", params) }))
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(percentile(times[direct], 50), "gopls-ms")
	b.ReportMetric(percentile(times[proxied], 50)-percentile(times[direct], 50), "added-ms")
}

// BenchmarkMemory compares the resident memory of the proxy and its worker, averaged over the
// second tenth of the edits and over the last. Every edit waits for its finding.
func BenchmarkMemory(b *testing.B) {
	t := newTypist(b, testenv.Build(b, "perflint-gopls"))
	t.refreshed()
	_, worker := t.children()
	var sizes []float64
	for b.Loop() {
		t.key()
		t.refreshed()
		if t.edits%25 == 0 {
			time.Sleep(time.Second) // a typist's pause, in which the tests are analysed too
		}
		proxySize, _ := strconv.ParseFloat(status(t.cmd.Process.Pid, "VmRSS"), 64)
		workerSize, _ := strconv.ParseFloat(status(worker, "VmRSS"), 64)
		sizes = append(sizes, (proxySize+workerSize)/1024)
	}
	tenth := func(n int) (mean float64) {
		part := sizes[len(sizes)*(n-1)/10 : len(sizes)*n/10]
		for _, size := range part {
			mean += size / float64(len(part))
		}
		return mean
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(tenth(2), "early-MiB")
	b.ReportMetric(tenth(10), "late-MiB")
}
