package guard_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/driver"
)

const (
	hotCode = `package m

import "example.com/m/lib"

type node struct{ next *node }

var (
	head  *node
	seen  []int
	shape interface{ Area() int }
)

func Hot(names []string, n int) ([]string, error) {
	if n < 0 {
		return nil, lib.ErrNegative
	}
	out := make([]string, 0, len(names))
	first := &node{}
	for _, name := range names {
		out = append(out, name)
		head = &node{first}
	}
	seen = append(seen, 0)
	count := n
	lib.Read(&count)
	lib.Make()
	tally(n)
	return out, nil
}

//go:noinline
func tally(n int) { total += n }

var total int

func Idle(n int) { total -= n }
`
	heatFile = "perflint heat v1\nexample.com/m Hot 100% time BenchmarkIt\n"
	libCode  = `package lib

type failure struct{ n int }

func (*failure) Error() string { return "" }

var ErrNegative error = &failure{}

func Fail(n int) error { return &failure{n} }

var kept *int

//go:noinline
func Read(p *int) { _ = *p }

//go:noinline
func Keep(p *int) { kept = p }

//go:noinline
func Make() { kept = new(int) }

type Big [1024]byte

var Bigs []Big
`
)

// Each edit replaces text in m.go or lib/lib.go. The messages of what it adds must match want.
type edit struct {
	name    string
	replace []string
	want    string
}

var edits = []edit{
	{"new site", []string{"count := n", "count := n; head.next = new(node)"}, `^new allocation: .*new\(node\)`},
	{"site like an old one", []string{"count := n", "count := n; head.next = &node{}"}, `^new allocation: .*node`},
	{"moved into a loop", []string{"\tfirst := &node{}\n", "", "head = &node{first}", "first := &node{}; head = &node{first}"}, `^moved into a loop: `},
	{"lost capacity", []string{"out := make([]string, 0, len(names))", "var out []string"}, `^lost its capacity: `},
	{"escape through a callee", []string{"_ = *p", "kept = p"}, `^new allocation: .*count .*passed to lib.Read`},
	{"callee elsewhere allocates", []string{"_ = *p", "kept = new(int)"}, `^new allocation: lib.Read allocates`},
	{"helper allocates", []string{"total += n", "head = &node{}"}, `^new allocation: `},
	{"new helper allocates more", []string{"head = &node{first}", "push(first)", "var total int", "var total int\n//go:noinline\nfunc push(p *node) { head = &node{p}; lib.Bigs = make([]lib.Big, total) }"},
		`^new allocation: make.*Hot`},
	{"callee elsewhere allocates more", []string{"func Make() { kept = new(int) }", "func Make() { kept = new(int); Bigs = make([]Big, 1) }"},
		`^the callee allocates more: the call of Make reaches more`},
	{"large copy", []string{"count := n", "count := n; for _, b := range lib.Bigs { tally(int(b[n])) }"}, `^new cost: .*copies/`},
	{"indirect call in a tight loop", []string{"count := n", "count := n; for range n { total += shape.Area() }"}, `^new cost: .*dispatch/`},

	{"another slice grows", []string{"count := n", "count := n; all = append(all, \"\")", "var total int", "var total int; var all []string"}, `^new allocation: `},

	{"one more append", []string{"tally(n)\n\treturn", "tally(n); seen = append(seen, n)\n\treturn"}, ""},
	{"nothing", nil, ""},
	{"failure path", []string{"lib.ErrNegative\n", "lib.Fail(n)\n"}, ""},
	{"code that is not hot", []string{"total -= n", "head = &node{}"}, ""},
	{"indirect call outside loops", []string{"count := n", "count := shape.Area()"}, ""},
	{"ignored", []string{"count := n", "count := n; head.next = new(node) //perflint:ignore alloc it is rare"}, ""},
	{"renamed variables", []string{"first", "oldest", "out", "result", "head", "top"}, ""},
	{"renamed type", []string{"node", "cell"}, ""},
	{"renamed function", []string{"Hot", "Busy"}, ""},
	{"reformatted", []string{"&node{first}", "&node{\nfirst,\n}", "out := make(", "\n\nout := make(\n"}, ""},
	{"reordered", []string{"\tfirst := &node{}\n", "", "out := make", "first := &node{}; out := make"}, ""},
	{"extracted", []string{"head = &node{first}", "push(first)", "var total int", "var total int\n//go:noinline\nfunc push(p *node) { head = &node{p} }"}, ""},
	{"extracted and inlinable", []string{"first := &node{}", "first := fresh()", "var total int", "var total int\nfunc fresh() *node { return &node{} }"}, ""},
	{"extracted twice over", []string{"head = &node{first}", "push(first)", "var total int",
		"var total int\n//go:noinline\nfunc push(p *node) { head = link(p) }\n//go:noinline\nfunc link(p *node) *node { return &node{p} }"}, ""},
}

func TestEdits(t *testing.T) { testEdits(t, hotCode, edits) }

// testEdits compares each edit with the original, and each quiet one the other way round too. Hot is
// hot by a heat file, which leaves its helpers unnamed, and by a mark, which passes to them.
func testEdits(t *testing.T, code string, edits []edit) {
	for evidence, toml := range map[string]string{"heat file": "[heat]\nfile = 'heat'", "setting": "[heat]\nfile = 'empty'\nhot = ['./.Hot', './.Busy']"} {
		m := newModule(t, code, toml)
		original := m.analyse(nil)
		for _, edit := range edits {
			edited := m.analyse(edit.replace)
			got := m.added(original, edited)
			if edit.want == "" && !oneWay[edit.name] {
				got = append(got, m.added(edited, original)...)
			}
			if quiet := edit.want == ""; quiet && len(got) > 0 || !quiet && (len(got) != 1 || !regexp.MustCompile(edit.want).MatchString(got[0])) {
				t.Errorf("%s, by %s: got %q, want %s", edit.name, evidence, got, edit.want)
			}
		}
	}
}

// oneWay names the quiet edits whose reverse is not quiet.
var oneWay = map[string]bool{
	"ignored": true, "renamed function": true, "gains a fast path": true, "gains a capacity": true, "gains a Grow": true,
	"smaller": true, "fewer writes": true, "Sprintf spelled out": true, "repeated in a fast path": true, "repeated for another operand": true,
	"called directly": true, "interface made concrete": true, "loop moved from a callee": true,
	"costly path deleted": true, "helper made a literal": true,
	"both sides joined": true, "all cases joined": true, "loop body made a callback": true, "builder loop left to the library": true,
}

type module struct {
	*testing.T
	driver    *driver.Driver
	dir, code string
}

func newModule(t *testing.T, code, toml string) module {
	m := module{t, driver.New(analyzers.Suite.Recorders), t.TempDir(), code}
	m.write("go.mod", "module example.com/m\ngo 1.26")
	m.write("heat", heatFile)
	m.write("empty", strings.SplitAfter(heatFile, "\n")[0])
	m.write(settings.FileName, toml)
	m.write("m.go", code)
	m.write("lib/lib.go", libCode)
	return m
}

func (m module) must(err error) {
	if m.Helper(); err != nil {
		m.Fatal(err)
	}
}

func (m module) write(name, content string) {
	name = filepath.Join(m.dir, name)
	m.must(os.MkdirAll(filepath.Dir(name), 0o777))
	m.must(os.WriteFile(name, []byte(content), 0o666))
}

func (m module) analyse(replace []string) []finding.Finding {
	edit := strings.NewReplacer(replace...).Replace
	packages, err := m.driver.Run(m.Context(), driver.Request{
		Dir: m.dir, Patterns: []string{"."}, Extras: finding.Extras{HotNotes: true},
		Overlay: map[string][]byte{filepath.Join(m.dir, "m.go"): []byte(edit(m.code)), filepath.Join(m.dir, "lib", "lib.go"): []byte(edit(libCode))},
	})
	m.must(err)
	if len(packages[0].Errors) > 0 {
		m.Fatal(packages[0].Errors)
	}
	return packages[0].Findings
}

// added returns the messages that a baseline written for before lets through for now.
func (m module) added(before, now []finding.Finding) []string {
	s, err := new(settings.Resolver).For(m.dir)
	m.must(err)
	g, err := gate.For(s)
	m.must(err)
	entries, _ := g.Audit(nil, before)
	return m.against(baseline.Baseline{}.Update(entries, nil).Format(), now)
}

// against returns the messages that a baseline lets through.
func (m module) against(stored []byte, now []finding.Finding) (messages []string) {
	s, err := new(settings.Resolver).For(m.dir)
	m.must(err)
	with := *s
	with.Baseline = filepath.Join(m.TempDir(), "baseline")
	m.must(os.WriteFile(with.Baseline, stored, 0o666))
	g, err := gate.For(&with)
	m.must(err)
	for _, f := range g.Select(now) {
		messages = append(messages, f.Message())
	}
	return messages
}
