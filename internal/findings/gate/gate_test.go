package gate

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
)

var (
	sprintf = finding.Declare("format/sprintf", "")
	boxing  = finding.Declare("boxing/argument", "")
	escape  = finding.Declare("escape/variable", "")
)

// cost returns a finding that is called what, and whose cause is its own.
func cost(what string, rule finding.Rule, worth finding.Worth, heat finding.Level) finding.Finding {
	span := finding.Span{File: what + ".go"}
	return finding.Finding{
		Rule: rule, What: what, Span: span, Cause: span, Subject: "x", Func: finding.Func{Package: "m", Name: "F"},
		Worth: worth, Heat: finding.Heat{Level: heat},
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

func TestHeat(t *testing.T) {
	all := []finding.Finding{
		cost("hot", escape, finding.Cost, finding.Hot),
		cost("warm", escape, finding.Cost, finding.Warm),
		cost("waste", escape, finding.Waste, finding.Warm),
		cost("cold", escape, finding.Waste, finding.Cold),
		cost("minor", escape, finding.Minor, finding.Hot),
		cost("breach", escape, finding.Breach, finding.Cold),
	}
	wantShown(t, gateWith(t, ""), "hot waste breach", all...)
	wantShown(t, gateWith(t, "hot = 'warm'"), "hot warm waste breach", all...)
	wantShown(t, gateWith(t, "hot = 'all'"), "hot warm waste cold minor breach", all...)
	for g, want := range map[*Gate]int{gateWith(t, ""): 1, gateWith(t, "hot = 'warm'"): 0, gateWith(t, "", all[1]): 0} {
		if got := g.MoreWarm(all[:2]); got != want {
			t.Errorf("MoreWarm = %d, want %d", got, want)
		}
	}
}

func TestExclude(t *testing.T) {
	g := gateWith(t, "exclude = ['old']")
	old, current := cost("old", escape, finding.Cost, finding.Hot), cost("current", escape, finding.Cost, finding.Hot)
	old.Span.File, current.Span.File = filepath.Join(g.settings.Root, "old", "a.go"), filepath.Join(g.settings.Root, "a.go")
	wantShown(t, g, "current", old, current)
}

func TestOneFindingPerCause(t *testing.T) {
	call, box := cost("call", sprintf, finding.Waste, finding.Hot), cost("box", boxing, finding.Cost, finding.Hot)
	wantShown(t, gateWith(t, ""), "box call", box, call)

	box.Cause = call.Cause
	ignored, minor := call, call
	ignored.Ignored, minor.Worth = true, finding.Minor
	wantShown(t, gateWith(t, ""), "call", box, call)
	wantShown(t, gateWith(t, ""), "", box, ignored)
	wantShown(t, gateWith(t, "", call), "", box, call)
	wantShown(t, gateWith(t, ""), "box", box, minor)
	wantShown(t, gateWith(t, "disable = ['format']"), "box", box, call)
	wantShown(t, gateWith(t, "disable = ['format/sprintf']"), "box", box, call)
}

func TestBaselineAmongIdenticalCosts(t *testing.T) {
	cold := cost("cold", escape, finding.Cost, finding.Cold)
	first, second := cost("first", escape, finding.Cost, finding.Hot), cost("second", escape, finding.Cost, finding.Hot)
	ignored := first
	ignored.Ignored = true
	wantShown(t, gateWith(t, "", first), "", cold, first)
	wantShown(t, gateWith(t, "", first), "second", cold, first, second)
	wantShown(t, gateWith(t, "", cold, first), "second", cold, first, second)
	wantShown(t, gateWith(t, "hot = 'all'", first), "cold", cold, first)
	wantShown(t, gateWith(t, "", first), "", ignored, second)
}

func TestAudit(t *testing.T) {
	warm, fresh := cost("warm", escape, finding.Cost, finding.Warm), cost("fresh", sprintf, finding.Waste, finding.Warm)
	wasHot, fixed, off := baseline.EntryOf(&warm), baseline.EntryOf(&warm), baseline.EntryOf(&warm)
	wasHot.Heat, fixed.Subject, off.Rule = finding.Hot, "y", boxing
	missing, unmatched := gateWith(t, "disable = ['boxing']").Audit([]baseline.Entry{wasHot, fixed, off}, []finding.Finding{warm, fresh})
	if len(missing) != 1 || missing[0] != baseline.EntryOf(&fresh) || len(unmatched) != 1 || unmatched[0] != fixed {
		t.Errorf("missing %v, unmatched %v", missing, unmatched)
	}
}

func TestFindingsOnOneLineDivideTheirShare(t *testing.T) {
	measured := func(file string, share float64) finding.Finding {
		f := cost(file, escape, finding.Cost, finding.Hot)
		f.Measure = finding.Measure{Share: share, Objects: share, Text: "some"}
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
