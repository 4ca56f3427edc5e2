package profile

import (
	"path/filepath"
	"strings"
	"testing"

	pprof "github.com/google/pprof/profile"

	"github.com/perflint/perflint/internal/findings/finding"
)

const lib = "example.com/app/lib%2ev2."

// inLib returns a finding at an offset from the first line of lib.Run.
func inLib(rule finding.Rule, offset int, subject string) *finding.Finding {
	file, _ := filepath.Abs("testdata/app/lib.v2/lib.go")
	first := sourceOf(file).named("Run").first
	f := findingAt(rule, file, first+offset, subject)
	f.Func = finding.Func{Package: "example.com/app/lib.v2", Name: "Run", Line: first}
	return &f
}

func TestAccount(t *testing.T) {
	set := setOf(t, strings.ReplaceAll(`allocs
		100 RUN+1@/src/lib.go
		200 RUN+2@/src/lib.go
		300 RUN+2@/src/lib.go x.com/dep.Parse x.com/dep.grow
		150 RUN+3@/src/lib.go x.com/dep.Load x.com/dep.grow
		80 RUN+4@/src/lib.go
		60 RUN+5@/src/lib.go
		1 RUN+6@/src/lib.go
		109 net/http.serve`, "RUN", lib+"Run"))
	set.Min = 0.005
	fixable, advised, note := inLib("escape/literal", 1, ""), inLib("escape/literal", 2, ""), inLib("alloc/call", 2, "dep.Parse(text)")
	fixable.Fix, advised.Remedy, note.Alloc = new(finding.Fix), finding.Conditional("reuse it"), &finding.Alloc{Kind: finding.Call}
	a := set.Account(Report{
		Shown: []*finding.Finding{fixable, advised, note}, Silenced: []*finding.Finding{inLib("escape/literal", 5, "")},
		Covers: func(string) bool { return true }, Wants: func(*finding.Finding) bool { return true },
	})
	const want = "share of allocated objects with a fix: 10%; with a remedy: 20%; with only a note: 45%; with nothing: 25% " +
		"(11% in tests or outside the module, 6% silenced, 8% of unknown cause)"
	if a.String() != want {
		t.Errorf("got %s", a)
	}
	if len(a.Notes) != 2 || a.Notes[0].Span.Start.Line != fixable.Span.Start.Line+2 ||
		a.Notes[0].Message() != "the call of dep.Load allocates (15% of allocated objects) because it reaches dep.grow (alloc/measured)" {
		t.Errorf("got notes %+v", a.Notes)
	}
}

func TestHotAmongOwnAllocations(t *testing.T) {
	set := setOf(t, "allocs\n1 "+lib+"Run+1\n99 "+lib+"Run+2\n900 net/http.serve")
	set.Min = 0.005
	if m := set.Measure(inLib("escape/literal", 1, "")); !m.Hot || m.Text != "0.1% of allocated objects" {
		t.Errorf("got %+v", m)
	}
}

func TestBenchmarksWeighTheSame(t *testing.T) {
	set := setOf(t, "allocs\n"+
		"BenchmarkSmall 1000000 "+lib+"Run+1\n"+
		"BenchmarkLarge 999000000 "+lib+"Run+2\n"+
		"BenchmarkLarge 1000000 "+lib+"Run+1")
	set.Min = 0.9
	if m := set.Measure(inLib("escape/literal", 1, "")); !m.Hot || m.Text != "50% of allocated objects, 1 of 1 allocs/op in p.BenchmarkSmall" {
		t.Errorf("got %+v", m)
	}
}

func TestFaint(t *testing.T) {
	for text, want := range map[string][2]bool{
		"BenchmarkA 2 p.F+1":  {false, false},
		"BenchmarkA 5 p.F+1":  {true, true},
		"BenchmarkA 30 p.F+1": {true, false},
		"5 p.F+1":             {true, false},
	} {
		f := findingAt("copies/assign", "/p/p.go", 101, "")
		if m := setOf(t, "cpu\n"+text).Measure(&f); [2]bool{m.Hot, m.Faint} != want {
			t.Errorf("%s: got %+v", text, m)
		}
	}
}

func TestHottest(t *testing.T) {
	set := setOf(t, "cpu\n30 p.F+1 p.G p.F+1 p.H\n2 p.Rare\n68 p.Other")
	set.Min = 0.005
	for name, want := range map[string]float64{"F": 0.3, "G": 0.3, "Rare": 0, "Idle": 0} {
		if r, ok := set.Hottest(finding.Func{Package: "p", Name: name}, "/p/p.go"); r.Share != want || ok && r.Source.Profile != "my profile.pb" {
			t.Errorf("%s: got %+v", name, r)
		}
	}
}

// The go command takes such a profile for PGO.
func TestCountOfSamplesAlone(t *testing.T) {
	p, err := pprof.ParseData(encode(t, "cpu\n5 p.F+1\n2 p.F+2\n93 p.G"))
	if err != nil {
		t.Fatal(err)
	}
	p.SampleType = []*pprof.ValueType{{Type: "samples", Unit: "count"}}
	for _, s := range p.Sample {
		s.Value = s.Value[:1]
	}
	var data strings.Builder
	if err := p.Write(&data); err != nil {
		t.Fatal(err)
	}
	set, err := Load(nil, write(t, []byte(data.String())))
	if err != nil {
		t.Fatal(err)
	}
	for line, want := range map[int]string{101: "5% of CPU time", 102: ""} {
		if f := findingAt("copies/assign", "/p/p.go", line, ""); set.Measure(&f).Text != want {
			t.Errorf("line %d: got %q", line, set.Measure(&f).Text)
		}
	}
}

func TestInlinedLibraryLiteralIsNotStale(t *testing.T) {
	set := setOf(t, "cpu\n10 "+lib+"Run+1@/src/lib.go "+lib+"Run.SplitSeq.func1@/go/src/strings/iter.go")
	if m := set.Match(func(string) bool { return true })[0]; m.Share != 1 {
		t.Error(m)
	}
}
