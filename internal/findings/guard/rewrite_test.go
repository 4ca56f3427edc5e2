package guard_test

import (
	"strings"
	"testing"
)

const rewriteCode = `package m

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var _, _, _ = maps.Clone(table), slices.Clone(bytes), fmt.Sprint()

type (
	node    struct{ next *node }
	address []byte
)

var (
	table map[string]int
	bytes []byte
	addr  address
	text  string
	head  *node
)

func Hot(m map[string]int, b []byte, file string, line, kind int) (*node, error) {
	copied := make(map[string]int, len(m))
	for k, v := range m { copied[k] = v }
	table = copied

	addr = make(address, len(b)); copy(addr, b)

	text = fmt.Sprintf("%s:%d", file, line)

	var all strings.Builder
	for range line { all.WriteString(file) }
	text = all.String()

	switch kind {
	case 1:
		head = &node{}
	case 2:
		line++
	}
	n, err := strconv.Atoi(file)
	if err != nil {
		head = new(node)
	}
	ok, _ := regexp.MatchString(file, text)
	if ok {
		line = n
	}
	return &node{head}, nil
}
`

func TestRewrites(t *testing.T) {
	const copyMap = "copied := make(map[string]int, len(m))\n\tfor k, v := range m { copied[k] = v }"
	const sprintf, last = `fmt.Sprintf("%s:%d", file, line)`, "return &node{head}, nil"
	testEdits(t, rewriteCode, []edit{
		{"another kind of value", []string{"addr = make(address, len(b)); copy(addr, b)", "text = string(b)"}, `^new allocation: string\(b\)`},
		{"a costlier maker", []string{"addr = make(address, len(b)); copy(addr, b)", "addr = fmt.Appendln(nil)"}, `^new allocation: fmt.Appendln`},
		{"a maker in a loop", []string{"addr = make(address, len(b)); copy(addr, b)", "for range line { addr = slices.Clone(b) }"}, `^new allocation: slices.Clone`},
		{"a string for each write", []string{"all.WriteString(file)", "text += file"}, `^new allocation: .*text`},
		{"like an old one in another case", []string{"line++", "head = &node{}"}, `^new allocation: .*node`},
		{"beside an old one in a new branch", []string{"ok, _ := regexp.MatchString(file, text)", "var ok bool; if kind > 3 { ok, _ = regexp.MatchString(file, text); ok, _ = regexp.Match(file, b) }"}, `^new allocation: regexp.Match `},
		{"like one on a failure path", []string{"line = n\n", "line = n\n}\nif m != nil { head = new(node)\n"}, `^new allocation: .*node`},
		{"out of a failure path", []string{"if err != nil {\n\t\thead = new(node)\n\t}", "_ = err; head = new(node)"}, `^new allocation: .*node`},

		{"cloned by the library", []string{copyMap, "copied := maps.Clone(m)"}, ""},
		{"cloned as its underlying type", []string{"addr = make(address, len(b)); copy(addr, b)", "addr = slices.Clone(b)"}, ""},
		{"Sprintf spelled out", []string{sprintf, `file + ":" + strconv.Itoa(line)`}, ""},
		{"repeated in a fast path", []string{last, "if kind > 5 { return &node{}, nil }\n" + last}, ""},
		{"repeated for another operand", []string{"ok, _ := regexp.MatchString(file, text)", "var ok bool; if kind > 3 { ok, _ = regexp.Match(file, b) } else { ok, _ = regexp.MatchString(file, text) }"}, ""},
		{"no longer a failure path", []string{"if err != nil {", "_ = err; if m != nil {"}, ""},
	})
}

const chanceCode = `package m

import (
	"path"
	"reflect"
	"strconv"
	"time"
)

var _, _, _, _ = path.Clean, reflect.Int, strconv.IntSize, time.Second

type node struct{ next *node }

type decoder struct{ buf []byte }

var (
	head  *node
	tail  *node
	total int
	text  string
	keep  func() int
)

func Hot(d *decoder, b []byte, s string, n int) {
	link()
	if n == 0 {
		return
	}
	total++
	if n > 1 {
		total--
	}
}

//go:noinline
func link() { tail = new(node) }

//go:noinline
func (d *decoder) add() { list = append(list, 1) }

var list []int

//go:noinline
func pad(n int, to []byte) []byte { return append(to, byte(n)) }

//go:noinline
func sometimes(n int) {
	if n > 7 {
		head = new(node)
	}
}

//go:noinline
func always(n int) {
	if n == 7 {
		return
	}
	head = new(node)
}

//go:noinline
func size(s string) int { return len(s) }

func counter(n int) func() int { return func() int { return n } }
`

// TestChances wants a report of what takes one chance to be paid, and none of what takes two.
func TestChances(t *testing.T) {
	const plain, branch = "total++", "total--"
	testEdits(t, chanceCode, []edit{
		{"site in a branch", []string{branch, "head = new(node)"}, `^new allocation: new\(node\)`},
		{"long text", []string{plain, "total = size(string(b))"}, `^new allocation: string\(b\)`},
		{"call that may have nothing to change", []string{plain, "text = path.Clean(s)"}, `^new allocation: path.Clean`},
		{"call in a branch that returns new memory", []string{branch, "text = strconv.Quote(s)"}, `^new allocation: strconv.Quote`},
		{"helper in a branch", []string{branch, "always(n)"}, `^new allocation: `},
		{"branch in a helper", []string{plain, "sometimes(n)"}, `^new allocation: `},
		{"helper in a branch that appends", []string{branch, "d.add()"}, `^new allocation: `},
		{"local buffer made on demand", []string{branch, "var buf []byte; if cap(buf) < n { buf = make([]byte, n) }; d.buf = buf"}, `^new allocation: make`},
		{"closure that is kept", []string{plain, "keep = counter(n)"}, `^new allocation: `},

		{"long text in a branch", []string{branch, "total = size(string(b))"}, ""},
		{"call in a branch that may have nothing to change", []string{branch, "text = path.Clean(s)"}, ""},
		{"call that makes no result", []string{plain, "time.Parse(time.Kitchen, s)"}, ""},
		{"lookup", []string{plain, "text = reflect.StructTag(s).Get(s)"}, ""},
		{"lookup in a helper that allocates", []string{"tail = new(node)", "tail = new(node); text = reflect.StructTag(text).Get(text)"}, ""},
		{"recursion", []string{branch, "Hot(d, b, s, n-1)"}, ""},
		{"append to a later parameter", []string{plain, "d.buf = pad(n, d.buf[:0])"}, ""},
		{"reused buffer made on demand", []string{plain, "if cap(d.buf) < n { d.buf = make([]byte, n) }"}, ""},
		{"closure that inlining keeps on the stack", []string{plain, "total = counter(n)()"}, ""},
	})
}

// TestBranchInBranch wants a mark to reach all callees, and a measurement only those that it has seen.
func TestBranchInBranch(t *testing.T) {
	for toml, want := range map[string]int{"[heat]\nfile = 'heat'": 0, "[heat]\nfile = 'empty'\nhot = ['./.Hot']": 1} {
		m := newModule(t, chanceCode, toml)
		if got := m.added(m.analyse(nil), m.analyse([]string{"total--", "sometimes(n)"})); len(got) != want {
			t.Errorf("under %q: got %q, want %d", toml, got, want)
		}
	}
}

// TestGrowthIsReportedOnce wants no report on the calls that lead to a hot function's new site.
func TestGrowthIsReportedOnce(t *testing.T) {
	const code = `package m

var kept *int

func Hot() { between() }

//go:noinline
func between() { inner() }

//go:noinline
func inner() { kept = new(int) }
`
	m := newModule(t, code, "[heat]\nfile = 'heat'")
	m.write("heat", heatFile+"example.com/m inner 50% time BenchmarkIt\n")
	got := m.added(m.analyse(nil), m.analyse([]string{"kept = new(int)", "kept = new(int); kept = new(int)"}))
	if len(got) != 1 || !strings.HasPrefix(got[0], "new allocation: new(int)") {
		t.Errorf("got %q, want the site alone", got)
	}
}

func TestFastPathMovedToCaller(t *testing.T) {
	const fastPath = "if n == 0 { return }\n"
	const code = "package m\nvar kept *int\nfunc Hot(n int) {\ninner(n) }\n//go:noinline\nfunc inner(n int) {\n" + fastPath + "kept = new(int) }\n"
	m := newModule(t, code, "[heat]\nhot = ['./.Hot']\nfile = 'empty'")
	original := m.analyse(nil)
	if got := m.added(original, m.analyse([]string{fastPath, "", "inner(n) }", fastPath + "inner(n) }"})); got != nil {
		t.Errorf("moved: got %q", got)
	}
	if got := m.added(original, m.analyse([]string{fastPath, ""})); len(got) != 1 {
		t.Errorf("deleted: got %q, want one report", got)
	}
}

// TestJoinedCalls wants the boxes in a helper that fewer branches call not to pay for a new one.
func TestJoinedCalls(t *testing.T) {
	const branches = `if n == 1 { show("a", n) } else if n == 2 { show("b", n) }`
	const code = "package m\nvar a, b any\nfunc Hot(s string, n int) { " + branches + " }\n//go:noinline\nfunc show(s any, n int) { a, b = s, n }\n"
	testEdits(t, code, []edit{{"joined", []string{branches, "if n < 3 { show(s, n) }"}, `^new allocation: boxing s`}})
}

func TestNewCase(t *testing.T) {
	const code = `package m

var kept, other *int

func Hot(n int) {
	switch n {
	case 1:
		other = nil
	default:
		kept = new(int)
	}
}
`
	testEdits(t, code, []edit{
		{"like the default in an old case", []string{"other = nil", "other = new(int)"}, `^new allocation: new\(int\)`},
		{"like the default in a new branch of an old case", []string{"other = nil", "if kept != nil { other = new(int) }"}, `^new allocation: new\(int\)`},
		{"unlike the default", []string{"default:", "case 2: kept = &make([]int, n)[0]; default:"}, `^new allocation: make`},
		{"like the default", []string{"default:", "case 2: other = new(int); default:"}, ""},
	})
}
