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
	table, bytes = copied, b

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
		{"beside an old one in a new branch", []string{"ok, _ := regexp.MatchString(file, text)", "var ok bool; if kind > 3 { ok, _ = regexp.MatchString(file, text); ok, _ = regexp.Match(file, b) }"}, `^new allocation: (regexp.)?Match `},
		{"like one on a failure path", []string{"line = n\n", "line = n\n}\nif m != nil { head = new(node)\n"}, `^new allocation: .*node`},
		{"out of a failure path", []string{"if err != nil {\n\t\thead = new(node)\n\t}", "_ = err; head = new(node)"}, `^new allocation: .*node`},

		{"cloned by the library", []string{copyMap, "copied := maps.Clone(m)"}, ""},
		{"cloned as its underlying type", []string{"addr = make(address, len(b)); copy(addr, b)", "addr = slices.Clone(b)"}, ""},
		{"Sprintf spelled out", []string{sprintf, `file + ":" + strconv.Itoa(line)`}, ""},
		{"object made a variable", []string{last, "made := node{head}; return &made, nil"}, ""},
		{"repeated in a fast path", []string{last, "if kind > 5 { return &node{}, nil }\n" + last}, ""},
		{"repeated for another operand", []string{"ok, _ := regexp.MatchString(file, text)", "var ok bool; if kind > 3 { ok, _ = regexp.Match(file, b) } else { ok, _ = regexp.MatchString(file, text) }"}, ""},
		{"no longer a failure path", []string{"if err != nil {", "_ = err; if m != nil {"}, ""},
	})
}

func TestCopyByAppend(t *testing.T) {
	const copied = "append(address(nil), b...)"
	testEdits(t, strings.Replace(rewriteCode, "make(address, len(b)); copy(addr, b)", copied, 1), []edit{
		{"a second copy", []string{copied, copied + "; bytes = append([]byte{}, b...)"}, `^new allocation: `},
		{"left to the library", []string{copied, "slices.Clone(b)"}, ""},
	})
}

func TestAppenderWithTemporary(t *testing.T) {
	const code = `package m

import (
	"math/big"
	"strconv"
	"time"
)

var (
	large big.Int
	when  time.Time
)

func Hot(buf []byte, n int64) []byte {
	buf = strconv.AppendBool(buf, n > 0)
	return buf
}
`
	then := func(call string) []string { return []string{"return buf", "return " + call} }
	testEdits(t, code, []edit{
		{"digits made apart", then("large.Append(buf, 10)"), `^new allocation: big.Int.Append may allocate a temporary`},
		{"integer", then("strconv.AppendInt(buf, n, 10)"), ""},
		{"integer, behind a wrapper", append(then("lib.List(buf, n)"), "func Keep", "func List(b []byte, n int64) []byte { return append(strconv.AppendInt(b, n, 10), ',') }\nfunc Keep",
			"package lib", "package lib; import \"strconv\"", "package m", "package m; import \"example.com/m/lib\""), ""},
		{"float", then("strconv.AppendFloat(buf, float64(n), 'g', -1, 64)"), ""},
		{"quoted", then(`strconv.AppendQuote(buf, "a")`), ""},
		{"time", then("when.AppendFormat(buf, time.Kitchen)"), ""},
	})
}

func TestSizeInVariable(t *testing.T) {
	const scratch = "; s := make([]byte, size); line += copy(s, b)"
	testEdits(t, rewriteCode, []edit{
		{"too large for the stack's buffer", []string{"line++", "size := len(b)" + scratch}, `^new allocation: `},
		{"fits the stack's buffer", []string{"line++", "size := 10" + scratch}, ""},
	})
}

// TestSharedHelper wants the costs of a helper to stay old when fewer calls lead to it.
func TestSharedHelper(t *testing.T) {
	const code = `package m
var kept any
func Hot(n int) { outer(n) }
func Other(n int) { outer(n); direct(n) }
//go:noinline
func outer(n int) { middle(n) }
//go:noinline
func middle(n int) { kept = new(string); shared(n) }
//go:noinline
func direct(n int) { shared(n) }
//go:noinline
func shared(n int) { kept = new(bool); first(n) }
//go:noinline
func first(n int) { kept = new(int); second(n) }
//go:noinline
func second(n int) { kept = make([]int, n) }
`
	m := newModule(t, code, "[heat]\nfile = 'empty'\nhot = ['./.Hot', './.Other']")
	if got := m.added(m.analyse(nil), m.analyse([]string{"{ outer(n) }", "{ direct(n) }"})); got != nil {
		t.Errorf("got %q", got)
	}
}

const chanceCode = `package m

import (
	"math/rand"
	"path"
	"reflect"
	"strconv"
	"time"
)

var _, _, _, _, _ = rand.Intn, path.Clean, reflect.Int, strconv.IntSize, time.Second

type node struct{ next *node }

type decoder struct{ buf, last []byte }

var (
	head  *node
	tail  *node
	total int
	text  string
	keep  func() int
	spare *[]byte
)

func Hot(d *decoder, b []byte, s string, n int) {
	d.last = b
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
func seldom(n int) {
	if n < 1 || n > 9 {
		return
	}
	if total != n {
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
		{"helper with many exits", []string{plain, "seldom(n)"}, `^new allocation: `},
		{"helper in a branch that appends", []string{branch, "d.add()"}, `^new allocation: `},
		{"local buffer made on demand", []string{branch, "var buf []byte; if cap(buf) < n { buf = make([]byte, n) }; d.buf = buf"}, `^new allocation: make`},
		{"number", []string{plain, "text = strconv.Itoa(n)"}, `^new allocation: strconv.Itoa`},
		{"twice another slice in a branch", []string{branch, "d.buf = make([]byte, 2*len(b))"}, `^new allocation: make`},
		{"closure that is kept", []string{plain, "keep = counter(n)"}, `^new allocation: `},

		{"long text in a branch", []string{branch, "total = size(string(b))"}, ""},
		{"call in a branch that may have nothing to change", []string{branch, "text = path.Clean(s)"}, ""},
		{"number in a branch", []string{branch, "text = strconv.Itoa(n)"}, ""},
		{"number in a branch that a rule knows", []string{branch, `total = size("%" + strconv.Itoa(n))`}, ""},
		{"slice doubled in a branch", []string{branch, "for len(b) < n { b = make([]byte, 2*len(b)) }; d.buf = b"}, ""},
		{"header of a reused buffer made on demand", []string{plain, "if cap(*spare) < n { buf := make([]byte, n); spare = &buf }"}, ""},
		{"call that makes no result", []string{plain, "time.Parse(time.Kitchen, s)"}, ""},
		{"call that sets itself up", []string{plain, "total = rand.Intn(n)"}, ""},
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
		for _, call := range []string{"sometimes(n)", "seldom(n)"} {
			if got := m.added(m.analyse(nil), m.analyse([]string{"total--", call})); len(got) != want {
				t.Errorf("%s under %q: got %q, want %d", call, toml, got, want)
			}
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

// TestLostCase wants a path round a case to count as a fast path only if it allocated nothing.
func TestLostCase(t *testing.T) {
	const costly, cheap = `if s != "" { kept = map[int]int{}; return }`, "if ok { return }"
	const code = "package m\nvar kept any\nfunc Hot(s string, n int, ok bool) {\n" + costly + "\n" + cheap + "\nif n > 0 { kept = new(int) } }\n"
	testEdits(t, code, []edit{
		{"fast path deleted", []string{cheap, ""}, `^skipped less often: new\(int\)`},
		{"costly path deleted", []string{costly, ""}, ""},
	})
}

func TestHelperMadeLiteral(t *testing.T) {
	const call = "if n > 0 { fill(n) }"
	const code = "package m\nvar kept *int\nfunc Hot(n int) { " + call + " }\n//go:noinline\nfunc fill(n int) { for range n { kept = new(int) } }\n"
	testEdits(t, code, []edit{{"helper made a literal", []string{"n > 0 { fill(n) }", "add := func() { for range n { kept = new(int) } }; n > 0 { add() }"}, ""}})
}

func TestRecursiveHelperRenamed(t *testing.T) {
	const outer = "//go:noinline\nfunc Walk(n int) { walk(n) }\n"
	const code = "package m\nvar kept *int\nfunc Hot(n int) { walk(n) }\n" + outer +
		"//go:noinline\nfunc walk(n int) { kept = new(int); if n > 0 { walk(n-1) } }\n"
	m := newModule(t, code, "[heat]\nfile = 'empty'\nhot = ['./.Hot', './.Walk']")
	if got := m.added(m.analyse(nil), m.analyse([]string{outer, "", "walk", "Walk"})); got != nil {
		t.Errorf("got %q", got)
	}
}

func TestJoinedBranches(t *testing.T) {
	const (
		sides = "if n > 0 { kept = new(int) } else { kept = new(int) }"
		cases = `switch n { case 1: raw = []byte(s + "a"); case 2: raw = []byte(s + "b"); default: panic(0) }`
		twice = "if n > 5 { a = new(bool); b = new(bool) }"
		loop  = `for _, name := range names { if name != "" && n > 7 { text = strconv.Quote(name) } }`
	)
	const code = `package m
import "strconv"
var (kept *int; a, b *bool; raw []byte; text string; visit func(string))
func Hot(n int, s string, names []string) {
` + sides + "\n" + cases + "\n" + twice + "\nif names != nil { " + loop + " }\n}\n"
	testEdits(t, code, []edit{
		{"two in one branch", []string{twice, "a = new(bool)"}, `^no longer skipped: new\(bool\)`},
		{"both sides joined", []string{sides, "kept = new(int)"}, ""},
		{"all cases joined", []string{cases, "raw = []byte(s + text)"}, ""},
		{"loop body made a callback", []string{loop, "func(name string) { text = strconv.Quote(name) }(s)"}, ""},
	})
}

func TestLibraryLoop(t *testing.T) {
	const loop = "var b strings.Builder; for _, r := range s { b.WriteRune(next(r)) }; return b.String()"
	const code = "package m\nimport \"strings\"\nfunc next(r rune) rune { return r + 1 }\nfunc Hot(s string) string { " + loop + " }\n"
	testEdits(t, code, []edit{{"builder loop left to the library", []string{loop, "return strings.Map(next, s)"}, ""}})
}

func TestRoomOfMaps(t *testing.T) {
	const code = `package m
import "maps"
var _, shared = maps.Clone(map[int]int{}), map[int]int{}
func Reset(from map[int]int) { shared = make(map[int]int, len(from)) }
func Hot(keys []int) map[int]bool {
	shared[0] = 1
	set := make(map[int]bool, len(keys)+20)
	for _, k := range keys { set[k] = true }
	return set
}
`
	testEdits(t, code, []edit{
		{"much less room", []string{"+20", "+4"}, `^its capacity shrank`},
		{"room for one less", []string{"+20", "+19"}, ""},
		{"room by cloning", []string{"make(map[int]int, len(from))", "maps.Clone(from)"}, ""},
	})
}

// TestBranchToNeighbour wants a call in a branch reported only if its callee in another package is sure to allocate.
func TestBranchToNeighbour(t *testing.T) {
	const code = "package m\nimport \"example.com/m/lib\"\nfunc Hot(n int) { lib.Read(&n); if n > 1 { n-- } }\n"
	m := newModule(t, code, "[heat]\nfile = 'heat'")
	original := m.analyse(nil)
	for want, replace := range [][]string{
		{"n--", "lib.Make()", "func Make() { kept = new(int) }", "func Make() { if len(Bigs) > 3 { kept = new(int) } }"},
		{"n--", "lib.Make()"},
	} {
		if got := m.added(original, m.analyse(replace)); len(got) != want {
			t.Errorf("%q: got %q, want %d", replace, got, want)
		}
	}
}

// TestLastCase wants a case to count as a branch unless all the others fail.
func TestLastCase(t *testing.T) {
	const code = "package m\nimport \"path\"\nvar text = path.Clean(\"\")\nfunc Hot(s string, n int) { _ = s }\n"
	testEdits(t, code, []edit{
		{"only case", []string{"_ = s", "switch { case n > 5: text = path.Clean(s); default: panic(0) }"}, `^new allocation: path.Clean`},
		{"last of two", []string{"_ = s", "switch { case n > 9: text = s; case n > 5: text = path.Clean(s); default: panic(0) }"}, ""},
	})
}

func TestExitOfLoop(t *testing.T) {
	const exit = "if n > 7 { kept = new(int); return }"
	const code = "package m\nvar kept *int\nfunc Hot(all []int) { for _, n := range all { " + exit + " } }\n" +
		"//go:noinline\nfunc found(n int) bool { if n <= 7 { return false }; kept = new(int); return true }\n"
	testEdits(t, code, []edit{
		{"exit removed", []string{"; return }", " }"}, `^moved into a loop: `},
		{"exit extracted", []string{exit, "if found(n) { return }"}, ""},
	})
}
