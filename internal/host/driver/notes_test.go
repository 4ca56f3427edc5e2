package driver

import (
	"slices"
	"strings"
	"testing"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/finding"
)

func TestHotNotes(t *testing.T) {
	w := newWorld(t, `
-- perflint.toml --
[heat]
file = "heat"
-- m.go --
package m

var kept *int

type T struct{}

func (*T) Hot() { near() }

func near() { far() }

func far() { kept = new(int) }

func Idle() { kept = new(int) }
`)
	w.driver = New(analyzers.Suite.Recorders)
	for _, step := range []struct {
		hot    string
		extras finding.Extras
		want   string
	}{
		{"T.Hot", finding.Extras{HotNotes: true}, "(*T).Hot near far"},
		{"Idle", finding.Extras{HotNotes: true}, "Idle"},
		{"Renamed", finding.Extras{HotNotes: true}, "(*T).Hot near far Idle"},
		{"Idle", finding.Extras{Notes: true}, "(*T).Hot near far Idle"},
		{"Idle", finding.Extras{}, ""},
	} {
		w.write("heat", "perflint heat v1\nm "+step.hot+" 50% time BenchmarkIt\n")
		packages, err := w.driver.Run(t.Context(), w.complete(Request{Extras: step.extras}))
		w.must(err)
		var noted []string
		for _, f := range packages[0].Findings {
			if f.IsNote() {
				noted = append(noted, f.Func.Name)
			}
		}
		if got := strings.Join(slices.Compact(noted), " "); got != step.want {
			t.Errorf("with %s hot and %+v: notes on %q, want %q", step.hot, step.extras, got, step.want)
		}
	}
}

func TestLastingOverlayIsAnalysedOnce(t *testing.T) {
	w := newWorld(t, chain)
	w.want(Request{}, chainFindings)
	earlier := Request{Lasting: true, Overlay: map[string][]byte{w.path("top/top.go"): w.edited("top/top.go", "func Top", "\nfunc Top")}}
	for _, analysed := range [][]string{{"m/top"}, nil} {
		w.restart()
		w.want(earlier, "top/top.go:6 M=1; top/top.go:8 8B")
		w.wantAnalysed(analysed...)
	}
}
