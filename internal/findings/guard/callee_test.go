package guard_test

import (
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/guard"
)

const parserCode = `package m

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
)

var _, _ = hex.NewEncoder, slices.Clone[[]byte]

type parser struct {
	text, token string
	raw         []byte
	kind        int
	err         error
	out         io.Writer
	seen        map[int]bool
}

type syntaxError struct{ text string }

func (e syntaxError) Error() string { return e.text }

func Hot(p *parser, b *bytes.Buffer, dst []byte) ([]byte, error) {
	p.next()
	p.lookUp()
	p.rare()
	if p.kind == 1 {
		p.kind--
	}
	b.WriteByte(' ')
	seen := make(map[int]bool, 1)
	seen[p.kind] = true
	p.seen = seen
	return dst, nil
}

//go:noinline
func (p *parser) next() {
	if len(p.raw) > 1 {
		p.token = string(p.raw)
	}
}

//go:noinline
func (p *parser) lookUp() {
	if p.text != "" {
		return
	}
	p.text = string(p.raw)
}

//go:noinline
func (p *parser) rare() {
	if p.kind < 0 {
		return
	}
	if p.kind == 9 {
		p.raw = []byte(p.token)
	}
}

//go:noinline
func (p *parser) fail(kind int) { p.keep(syntaxError{fmt.Sprint(kind)}) }

//go:noinline
func (p *parser) keep(err error) { p.err = err }

//go:noinline
func pad(b *bytes.Buffer) { b.WriteString("  ") }

//go:noinline
func end(dst []byte) ([]byte, error) { return append(dst, 0), nil }
`

// TestMeasuredCallees wants a report on a call only if the usual path of its callee pays for it.
func TestMeasuredCallees(t *testing.T) {
	const more, branch = "; p.out = new(bytes.Buffer)", "p.kind--"
	for _, hot := range []string{"", "example.com/m parser.next 50% objects BenchmarkIt\n"} {
		m := newModule(t, parserCode, "[heat]\nfile = 'heat'")
		m.write("heat", heatFile+hot)
		original := m.analyse(nil)
		for _, edit := range []edit{
			{"first on the usual path", []string{"if p.kind == 9 {", "p.text = string(p.raw); if p.kind == 9 {"}, "the callee allocates more"},
			{"new call in a branch", []string{branch, "p.lookUp()"}, "new allocation"},

			{"more in a branch", []string{"p.raw = []byte(p.token)", "p.raw = []byte(p.token)" + more}, ""},
			{"variable in a branch", []string{"p.raw = []byte(p.token)", "p.raw = []byte(p.token); var b bytes.Buffer; p.out = &b"}, ""},
			{"more on a path that was not taken", []string{"p.text = string(p.raw)", "p.text = string(p.raw)" + more}, ""},
			{"branch of a callee in a branch", []string{branch, "for range p.raw { p.next() }"}, ""},
			{"one more call that seldom allocates", []string{"\tp.next()\n", "p.next(); p.next()\n"}, ""},
		} {
			got := m.added(original, m.analyse(edit.replace))
			if (len(got) == 0) != (edit.want == "") || len(got) > 0 && !strings.HasPrefix(got[0], edit.want) {
				t.Errorf("%s, with %q: got %q, want %q", edit.name, hot, got, edit.want)
			}
		}
	}
}

func TestParser(t *testing.T) {
	const branch, write = "p.kind--", "b.WriteByte(' ')"
	testEdits(t, parserCode, []edit{
		{"beside a write in a new branch", []string{write, "if p.kind > 3 { p.out = hex.NewEncoder(nil) } else { " + write + " }"}, `^new allocation: hex.NewEncoder`},
		{"callee makes room in a new slice", []string{"return dst, nil", "return hex.AppendEncode(nil, p.raw), nil"}, `^new allocation: `},

		{"error of a struct type", []string{branch, "p.raw = []byte(p.text); p.keep(syntaxError{})"}, ""},
		{"helper fills the caller's builder", []string{write, write + "; pad(b)"}, ""},
		{"helper appends and may fail", []string{"return dst, nil", "return end(dst)"}, ""},
		{"room in the caller's slice", []string{"return dst, nil", "return slices.Grow(dst, p.kind), nil"}, ""},
		{"callee makes room in the caller's slice", []string{"return dst, nil", "return hex.AppendEncode(dst, p.raw), nil"}, ""},
		{"map loses room for one", []string{"bool, 1)", "bool)"}, ""},
	})
}

func TestReportOfFailure(t *testing.T) {
	m := newModule(t, parserCode, "[heat]\nfile = 'heat'")
	if got := m.added(m.analyse(nil), m.analyse([]string{"p.kind--", "if len(p.text) == 0 { return dst, nil }; p.fail(p.kind)"})); got != nil {
		t.Errorf("got %q", got)
	}
}

// TestLargeCallee wants one report on a new call, though a site deep in its callee is like one that is gone.
func TestLargeCallee(t *testing.T) {
	const code = `package m
var kept any
func Hot(n int) { kept = new(int) }
//go:noinline
func Choose(n int) any { if n > 0 { return new(bool) }; if n < 0 { return Number() }; return new(string) }
//go:noinline
func Number() any { return new(int) }
`
	m := newModule(t, code, "[heat]\nfile = 'heat'")
	for _, call := range []string{"kept = Choose(n)", "if n != 7 { kept = Choose(n) }"} {
		got := m.added(m.analyse(nil), m.analyse([]string{"kept = new(int)", call}))
		if len(got) != 1 || !strings.HasPrefix(got[0], "new allocation: Choose") {
			t.Errorf("%s: got %q, want the call alone", call, got)
		}
	}
}

// TestDependency wants a dependency on the module's own host to be judged as one.
func TestDependency(t *testing.T) {
	call := func(certainty finding.Certainty, usual int64) []guard.Cost {
		c := guard.CostOf(&finding.Finding{
			Func: finding.Func{Package: "example.com/m", Name: "Hot"}, Heat: finding.Heat{Level: finding.Hot, Branch: true},
			Alloc: &finding.Alloc{
				Kind: finding.Call, Certainty: certainty, Callee: finding.Func{Package: "example.com/dep", Name: "Get"},
				Sites: usual, Usual: usual, Bypass: finding.Bypass{Tests: "int", Nested: true},
			},
		})
		c.Measured = true
		return []guard.Cost{c}
	}
	for name, test := range map[string]struct {
		before, now []guard.Cost
		want        bool
	}{
		"upgraded":            {call(finding.Sometimes, 1), call(finding.Sometimes, 2), true},
		"new, and sure":       {nil, call(finding.Sure, 1), true},
		"new, perhaps cached": {nil, call(finding.Sometimes, 1), false},
	} {
		if got := guard.Compare("example.com/m", test.before, test.now); (got != nil) != test.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}
