package gate

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/profile"
	"github.com/perflint/perflint/internal/findings/profile/profiletest"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/support/modtree"
)

var (
	sprintf = finding.Declare("format/sprintf", "")
	boxing  = finding.Declare("boxing/argument", "")
	escape  = finding.Declare("escape/variable", "")
)

var (
	cold, warm, hot = finding.Heat{Cold: finding.RarePath}, finding.Heat{Level: finding.Warm}, finding.Heat{Level: finding.Hot}
)

// cost returns a finding without a remedy that is called what, and whose cause is its own.
func cost(what string, rule finding.Rule, heat finding.Heat) finding.Finding {
	span := finding.Span{File: what + ".go"}
	return finding.Finding{
		Rule: rule, What: what, Span: span, Cause: span, Subject: "x", Func: finding.Func{Package: "m", Name: "F"},
		Heat: heat, Price: finding.Price{Nanos: 20},
	}
}

// gateWith returns the gate of a module with the given settings, and a baseline that accepts costs.
func gateWith(t *testing.T, toml string, costs ...finding.Finding) *Gate {
	t.Helper()
	var entries []baseline.Entry
	for _, f := range costs {
		entries = append(entries, baseline.EntryOf(&f))
	}
	dir := t.TempDir()
	for name, content := range map[string]string{
		"go.mod": "module m\n", settings.FileName: "baseline = 'accepted'\n" + toml,
		"accepted": string(baseline.Baseline{}.Update(entries, nil).Format()),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	s, err := new(settings.Resolver).For(dir)
	if err != nil {
		t.Fatal(err)
	}
	g, err := For(s)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func wantShown(t *testing.T, g *Gate, want string, all ...finding.Finding) {
	t.Helper()
	var got []string
	for _, f := range g.Select(all) {
		got = append(got, f.What)
	}
	if strings.Join(got, " ") != want {
		t.Errorf("shown: %q, want %q", got, want)
	}
}

func TestTable(t *testing.T) {
	loop := finding.Heat{Level: finding.Warm, Depth: 1, Work: 1000}
	tight, branch := loop, loop
	tight.Work, branch.Work, branch.Branch = 30, 30, true
	fromTight := finding.Heat{Level: finding.Warm, Caller: finding.Span{File: "a.go"}, Work: 30}
	fromLoose := fromTight
	fromLoose.Work = 1000

	remedies := [...]finding.Remedy{
		{}, finding.Conditional("x"), finding.Proven("x", finding.Obscure), finding.Proven("x", finding.Longer), finding.Proven("x", finding.AsClear),
	}
	type row = [len(remedies)]Reason
	ordinary, repeated := row{NoRemedy, Conditional, Obscure, Longer}, row{NoRemedy, Conditional, Obscure}
	for _, test := range []struct {
		name, toml string
		rule       finding.Rule
		heat       finding.Heat
		want       row
	}{
		{"cold", "", escape, cold, row{RarePath, RarePath, RarePath, RarePath, RarePath}},
		{"ordinary", "", escape, warm, ordinary},
		{"called from a loose loop", "", escape, fromLoose, ordinary},
		{"called from a tight loop", "", escape, fromTight, repeated},
		{"loop", "", escape, loop, repeated},
		{"branch of a tight loop", "", escape, branch, repeated},
		{"tight loop", "", "calls/split", tight, repeated},
		{"core cost in a tight loop", "", escape, tight, row{}},
		{"hot", "", "calls/split", hot, row{}},
		{"hot note", "", "alloc/site", hot, row{Note, Note, Note, Note, Note}},
		{"cold breach", "", "noalloc/alloc", cold, row{}},
		{"ordinary", "hot = 'warm'", escape, warm, row{}},
		{"cold", "hot = 'warm'", escape, cold, row{RarePath, RarePath, RarePath, RarePath, RarePath}},
		{"cold note", "hot = 'all'", "alloc/site", cold, row{}},
	} {
		g := gateWith(t, test.toml)
		for i, remedy := range remedies {
			f := cost("f", test.rule, test.heat)
			f.Remedy = remedy
			if got := g.Judge([]finding.Finding{f})[0].Hidden; got != test.want[i] {
				t.Errorf("%s, %q, %+v: hidden because %q, want %q", test.name, test.toml, remedy, got, test.want[i])
			}
		}
	}
}

func TestGreatSavingNeedsNoLoop(t *testing.T) {
	f := cost("regexp", sprintf, warm)
	f.Remedy, f.Price.Nanos = finding.Proven("x", finding.Longer), 2000
	wantShown(t, gateWith(t, ""), "regexp", f)
}

func TestObscureFixNeedsEvidence(t *testing.T) {
	for heat, want := range map[finding.Heat]bool{warm: false, hot: true} {
		f := cost("f", sprintf, heat)
		f.Remedy, f.Fix = finding.Proven("x", finding.Obscure), new(finding.Fix)
		if got := gateWith(t, "hot = 'warm'").Select([]finding.Finding{f})[0].Fix != nil; got != want {
			t.Errorf("%v code has a fix: %v", heat.Level, got)
		}
	}
}

func TestMoreWarm(t *testing.T) {
	all := []finding.Finding{cost("hot", escape, hot), cost("warm", escape, warm)}
	for g, want := range map[*Gate]int{gateWith(t, ""): 1, gateWith(t, "hot = 'warm'"): 0, gateWith(t, "", all[1]): 0} {
		if got := g.MoreWarm(all); got != want {
			t.Errorf("MoreWarm = %d, want %d", got, want)
		}
	}
}

func TestOneFindingPerType(t *testing.T) {
	seldom, often := cost("seldom", "layout/padding", warm), cost("often", "layout/padding", hot)
	often.Cause = seldom.Cause
	wantShown(t, gateWith(t, "hot = 'warm'"), "often", seldom, often, seldom)
}

func TestExclude(t *testing.T) {
	g := gateWith(t, "exclude = ['old']")
	old, current := cost("old", escape, hot), cost("current", escape, hot)
	old.Span.File, current.Span.File = filepath.Join(g.settings.Root, "old", "a.go"), filepath.Join(g.settings.Root, "a.go")
	wantShown(t, g, "current", old, current)
}

func TestOneFindingPerCause(t *testing.T) {
	call, box := cost("call", sprintf, hot), cost("box", boxing, hot)
	wantShown(t, gateWith(t, ""), "box call", box, call)

	box.Cause = call.Cause
	ignored, minor := call, call
	ignored.Ignored, minor.Heat = true, warm
	wantShown(t, gateWith(t, ""), "call", box, call)
	wantShown(t, gateWith(t, ""), "", box, ignored)
	wantShown(t, gateWith(t, "", call), "", box, call)
	wantShown(t, gateWith(t, ""), "box", box, minor)
	note := cost("note", "alloc/site", hot)
	note.Cause = call.Cause
	wantShown(t, gateWith(t, "hot = 'all'"), "box", box, note)
	wantShown(t, gateWith(t, "disable = ['format']"), "box", box, call)
	wantShown(t, gateWith(t, "disable = ['format/sprintf']"), "box", box, call)
}

func TestBaselineAmongIdenticalCosts(t *testing.T) {
	rare := cost("cold", escape, cold)
	first, second := cost("first", escape, hot), cost("second", escape, hot)
	ignored := first
	ignored.Ignored = true
	wantShown(t, gateWith(t, "", first), "", rare, first)
	wantShown(t, gateWith(t, "", first), "second", rare, first, second)
	wantShown(t, gateWith(t, "", rare, first), "second", rare, first, second)
	wantShown(t, gateWith(t, "hot = 'all'", first), "cold", rare, first)
	wantShown(t, gateWith(t, "", first), "", ignored, second)
}

func TestAudit(t *testing.T) {
	hidden, fresh := cost("warm", escape, warm), cost("fresh", sprintf, hot)
	wasHot, fixed, off := baseline.EntryOf(&hidden), baseline.EntryOf(&hidden), baseline.EntryOf(&hidden)
	wasHot.Heat, fixed.Subject, off.Rule = finding.Hot, "y", boxing
	missing, unmatched := gateWith(t, "disable = ['boxing']").Audit([]baseline.Entry{wasHot, fixed, off}, []finding.Finding{hidden, fresh})
	if len(missing) != 1 || missing[0] != baseline.EntryOf(&fresh) || len(unmatched) != 1 || unmatched[0] != fixed {
		t.Errorf("missing %v, unmatched %v", missing, unmatched)
	}
}

func TestFindingsOnOneLineDivideTheirShare(t *testing.T) {
	measured := func(file string, share float64) finding.Finding {
		f := cost(file, escape, hot)
		f.Measure = finding.Measure{Share: share, Samples: uint64(1 / share), Text: "some"}
		return f
	}
	shown := gateWith(t, "").Select([]finding.Finding{measured("a", 0.5), measured("a", 0.5), measured("a", 0.125), measured("b", 0.5)})
	for i, want := range []struct {
		text string
		own  float64
	}{{"up to some", 0.25}, {"up to some", 0.25}, {"some", 0.125}, {"some", 0.5}} {
		if m := shown[i].Measure; m.Text != want.text || m.Own() != want.own {
			t.Errorf("finding %d has %+v, want %v", i, m, want)
		}
	}
}

func TestRemedyInGeneratedFile(t *testing.T) {
	f := cost("a", escape, finding.Heat{Cold: finding.Generated})
	f.Remedy = finding.Conditional("reuse it")
	shown := gateWith(t, "hot = 'all'").Select([]finding.Finding{f})
	if len(shown) != 1 || !strings.HasSuffix(shown[0].Remedy.Text, "change its generator") {
		t.Errorf("shown: %+v", shown)
	}
}

func TestFirstAllocationIsNoGrowth(t *testing.T) {
	const once, twice = "BenchmarkA 9x288 m.F+2", "BenchmarkA 9x288 m.F+2\nBenchmarkA 9x576 m.F+2"
	for _, c := range []struct{ heap, otherwise, want string }{
		{twice, "reuse it", "size it"},
		{once, "reuse it", "reuse it"},
		{once, "", ""},
		{"BenchmarkA 9x288 m.F+3", "reuse it", ""}, // hot by its CPU time alone
	} {
		var names []string
		for _, text := range []string{"allocs\n" + c.heap, "cpu\nBenchmarkA 50 m.F+2 runtime.mapassign"} {
			data, err := profiletest.Encode(text)
			name := filepath.Join(t.TempDir(), "profile")
			if err := errors.Join(err, os.WriteFile(name, data, 0o666)); err != nil {
				t.Fatal(err)
			}
			names = append(names, name)
		}
		set, err := profile.Load([]modtree.Module{{Path: "m", Dir: t.TempDir()}}, names...)
		if err != nil {
			t.Fatal(err)
		}
		f := cost("a", finding.Regrown, warm)
		f.Func.Line, f.Span.Start.Line, f.Span.End.Line = 100, 102, 102
		f.Remedy = finding.Remedy{Text: "size it", Presizes: true, Otherwise: c.otherwise}
		got := ""
		if (&profiles{explicit: set}).measure(&f) {
			got = f.Remedy.Text
		}
		if got != c.want {
			t.Errorf("with %q: remedy %q, want %q", c.heap, got, c.want)
		}
	}
}
