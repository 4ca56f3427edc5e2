package guard_test

import (
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/guard"
)

const pathsCode = `package m

type node struct{ next *node }

var (
	head *node
	kept []int
)

func Hot(s string, n, kind int, done func() bool) *node {
	switch kind {
	case 1:
		n++
	case 2:
		kept = make([]int, n)
	}
	for {
		if done() {
			break
		}
		head = &node{head}
	}
	if s == "" {
		return nil
	}
	if n == 0 {
		return head
	}
	return new(node)
}

//go:noinline
func Fresh() *node { return new(node) }
`

func TestPaths(t *testing.T) {
	const first, second = "\tif s == \"\" {\n\t\treturn nil\n\t}\n", "\tif n == 0 {\n\t\treturn head\n\t}\n"
	testEdits(t, pathsCode, []edit{
		{"lost a fast path", []string{second, ""}, `^skipped less often: new\(node\)`},
		{"moved above a fast path", []string{second + "\treturn new(node)", "made := new(node)\n" + second + "return made"}, `^skipped less often: new\(node\)`},
		{"lost both fast paths", []string{first + second, ""}, `^no longer skipped: new\(node\)`},

		{"gains a fast path", []string{second, second + "if kind == 7 { return nil }\n"}, ""},
		{"fast paths made failures", []string{"return nil", "panic(0)", "return head", "panic(1)"}, ""},
		{"swapped", []string{first + second, second + first}, ""},
		{"joined", []string{first + second, "if s == \"\" || n == 0 { return head }\n"}, ""},
		{"joined in a variable", []string{first + second, "empty := s == \"\" || n == 0\nif empty { return head }\n"}, ""},
		{"joined in a helper", []string{first + second, "if empty(s, n) { return head }\n", "//go:noinline", "func empty(s string, n int) bool { return s == \"\" || n == 0 }\n//go:noinline"}, ""},
		{"nested", []string{first + second + "\treturn new(node)", "if s != \"\" { if n != 0 { return new(node) } }\nreturn head"}, ""},
		{"made a switch", []string{first + second, "switch { case s == \"\": return nil; case n == 0: return head }\n"}, ""},
		{"another case deleted", []string{"\tcase 1:\n\t\tn++\n", ""}, ""},
		{"break made the condition", []string{"for {\n\t\tif done() {\n\t\t\tbreak\n\t\t}", "for !done() {"}, ""},
		{"extracted with its fast path", []string{second + "\treturn new(node)", "return last(n)", "//go:noinline", "//go:noinline\nfunc last(n int) *node {\n" + second + "return new(node) }\n//go:noinline"}, ""},
	})
}

const sizesCode = `package m

import (
	"bytes"
	"io"
	"strings"
)

type header struct{ name [64]byte }

var (
	last       *header
	kept, more []byte
	args       []any
	list       []int
	text       string
)

func Hot(r io.Reader, key string, values []any, n int) {
	last = new(header)
	kept = make([]byte, len(key))
	more = make([]byte, 16)

	all := make([]any, 0, 2+len(values))
	all = append(all, nil, nil)
	all = append(all, values...)
	args = all

	var numbers []int
	for i := range n {
		numbers = append(numbers, i)
	}
	list = numbers

	var body bytes.Buffer
	body.Grow(n)
	io.Copy(&body, r)
	text = body.String()

	var b strings.Builder
	b.WriteString(key)
	text = b.String()
}
`

func TestSizes(t *testing.T) {
	testEdits(t, sizesCode, []edit{
		{"larger type", []string{"[64]byte", "[128]byte"}, `^grew from 64 B to 128 B: `},
		{"larger constant", []string{"byte, 16)", "byte, 512)"}, `^grew from 16 B to 512 B: `},
		{"larger multiple", []string{"len(key))", "4*len(key))"}, `^grew from 1n\+0 B to 4n\+0 B: `},
		{"no longer sized by the input", []string{"len(key))", "4096)"}, `^now 4096 B whatever the input: `},
		{"smaller capacity", []string{"2+len(values)", "1+len(values)"}, `^its capacity shrank from 1n\+2 to 1n\+1: `},
		{"lost capacity behind io.Copy", []string{"body.Grow(n)", ""}, `^lost its capacity: io.Copy`},
		{"new builder", []string{"text = b.String()", "var c strings.Builder; c.Grow(n); c.WriteString(key); text = b.String(); text = c.String()"}, `^new allocation: strings.Builder.Grow`},
		{"another copy of a buffer", []string{"text = body.String()", "text = body.String(); text = body.String()"}, `^new allocation: .*String`},

		{"a little larger", []string{"[64]byte", "[96]byte"}, ""},
		{"smaller", []string{"[64]byte", "[8]byte"}, ""},
		{"size given a name", []string{"all := make([]any, 0, 2+len(values))", "size := len(values) + 1; all := make([]any, 0, size+1)"}, ""},
		{"fewer writes", []string{"2+len(values)", "1+len(values)", "nil, nil", "nil"}, ""},
		{"gains a capacity", []string{"var numbers []int", "numbers := make([]int, 0, n)"}, ""},
		{"gains a Grow", []string{"b.WriteString(key)", "b.Grow(len(key)); b.WriteString(key)"}, ""},
		{"appends extracted", []string{"all = append(all, values...)", "all = add(all, values)", "type header", "//go:noinline\nfunc add(to, values []any) []any { return append(to, values...) }\n\ntype header"}, ""},
	})
}

const handlerCode = `package m

import "sync"

type node struct{ next *node }

var (
	pool = sync.Pool{New: func() any { return new(node) }}
	head *node
	list []int
)

func Hot(n int) func(ok bool) {
	first := &node{}
	return func(ok bool) {
		scratch := pool.Get().(*node)
		scratch.next = first
		pool.Put(scratch)
		if ok {
			return
		}
		var all []int
		for i := range n {
			all = append(all, i)
			if i == 1 {
				all = append(all, 0)
			}
		}
		list = all
	}
}
`

func TestHandlers(t *testing.T) {
	const helper = "//go:noinline\nfunc release(p *node) { pool.Put(p) }\n\nfunc Hot"
	testEdits(t, handlerCode, []edit{
		{"moved into the handler", []string{"first := &node{}", "", "= first", "= &node{}"}, `^moved into the returned func: &node`},
		{"lost a Put", []string{"pool.Put(scratch)", ""}, `^lost its Put: the result of \(\*Pool\).Get`},
		{"growth lost its fast path", []string{"if ok {\n\t\t\treturn\n\t\t}", ""}, `^(skipped less often|no longer skipped): .*all`},

		{"Put deferred", []string{"pool.Put(scratch)", "defer pool.Put(scratch)"}, ""},
		{"Put extracted", []string{"pool.Put(scratch)", "release(scratch)", "func Hot", helper}, ""},
		{"Put extracted with more", []string{"pool.Put(scratch)", "", "list = all", "list = all; release(scratch, nil)", "func Hot",
			"//go:noinline\nfunc release(p, next *node) { p.next = next; pool.Put(p) }\n\nfunc Hot"}, ""},
	})
}

const appendCode = `package m

import "strconv"

type encoder struct{ buf, key []byte }

var kept []byte

func (e *encoder) reset() { e.buf = e.buf[:0] }

func Hot(dst []byte, e *encoder, n int) []byte {
	e.buf = comma(e.buf)
	e.set(n)
	return dst
}

//go:noinline
func comma(dst []byte) []byte { return append(dst, ',') }

//go:noinline
func (e *encoder) set(n int) { e.key = append(e.key[:0], strconv.Itoa(n)...) }
`

func TestAppends(t *testing.T) {
	testEdits(t, appendCode, []edit{
		{"appends to nothing", []string{"e.set(n)", "e.set(n); kept = comma(nil)"}, `^new allocation: comma`},
		{"appends to a new buffer", []string{"e.set(n)", "e.set(n); var b []byte; b = comma(b); kept = b"}, `^new allocation: comma`},
		{"clones the caller's buffer", []string{"return dst", "return slices.Clone(dst)", `"strconv"`, `("slices"; "strconv")`}, `^new allocation: slices.Clone`},
		{"copies the caller's buffer", []string{"return dst", "return bytes.Clone(dst)", `"strconv"`, `("bytes"; "strconv")`}, `^new allocation: bytes.Clone`},
		{"maps a parameter", []string{"n int) []byte {", "n int, s string) []byte { _ = strings.ToLower(s)", `"strconv"`, `("strings"; "strconv")`}, `^new allocation: strings.ToLower`},

		{"appends to the caller's buffer", []string{"return dst", "return strconv.AppendInt(append(dst, ' '), 1, 10)"}, ""},
		{"appends to a reused buffer", []string{"e.set(n)", "e.set(n); e.buf = strconv.AppendBool(comma(e.buf), true)"}, ""},
		{"helper appends more", []string{"append(dst, ',')", "append(append(dst, ' '), ',')"}, ""},
		{"helper refills another buffer", []string{"(n int) { e.key", "(n int) { e.buf = append(e.buf, 0); e.key"}, ""},
	})
}

// The earlier release took the argument of peek for what it grows.
const lookupCode = `package m

type header struct{ key, value []byte }

func Hot(h *header, n int) []byte {
	h.key = h.key[:0]
	return h.peek(h.key)
}

//go:noinline
func (h *header) peek(key []byte) []byte {
	h.value = append(h.value, key...)
	return h.value
}
`

// TestStored reads baselines that an earlier release wrote. They hold no sizes, capacities or paths.
func TestStored(t *testing.T) {
	for name, test := range map[string]struct {
		code           string
		unseen, caught []string
	}{
		"paths":  {pathsCode, []string{"if n == 0 {", "if false {"}, []string{"n++", "head = new(node)"}},
		"lookup": {lookupCode, nil, []string{"return h.peek(h.key)", "h.value = make([]byte, n); return h.peek(h.key)"}},
		"sizes":  {sizesCode, []string{"[64]byte", "[128]byte"}, []string{"args = all", "args = all; list = make([]int, n)"}},
	} {
		stored, err := os.ReadFile("testdata/" + name + ".baseline")
		if err != nil {
			t.Fatal(err)
		}
		m := newModule(t, test.code, "[heat]\nfile = 'heat'")
		for _, edit := range [][]string{nil, test.unseen} {
			if got := m.against(stored, m.analyse(edit)); got != nil {
				t.Errorf("%s, after the edit %q: got %q", name, edit, got)
			}
		}
		if got := m.against(stored, m.analyse(test.caught)); len(got) != 1 || !strings.HasPrefix(got[0], "new allocation") {
			t.Errorf("%s: got %q, want one new allocation", name, got)
		}
	}
}

// TestTwins wants two functions that lose the same fast path not to pass for code that has moved.
func TestTwins(t *testing.T) {
	twins := func(bypass finding.Bypass) (costs []guard.Cost) {
		for i, fn := range []string{"F", "G"} {
			costs = append(costs, guard.Cost{Func: fn, Class: "object", Target: "T", Sites: 1, Branch: true, Bypass: bypass, Hot: true, Index: i})
		}
		return costs
	}
	diffs := guard.Compare("example.com/m", twins(finding.Bypass{Tests: "bool,int", Apart: 2}), twins(finding.Bypass{Tests: "int", Apart: 1}))
	if len(diffs) != 2 || len(diffs[0].Added) != 1 || len(diffs[1].Added) != 1 {
		t.Errorf("got %+v, want an addition in each function", diffs)
	}
}

// TestOrder compares many like costs with their own entries, in another order.
func TestOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var costs []guard.Cost
		var entries []baseline.Entry
		for i := range 6 {
			c := guard.Cost{Func: "F", Class: "call", Target: "example.com/lib.G", Hot: true, Index: i, Loops: r.IntN(2), Branch: r.IntN(2) == 0, Stage: r.IntN(3)}
			c.Sites, c.Size = 1+r.Int64N(2), finding.Amount{Fixed: 64 << r.IntN(2)}
			c.Bypass = finding.Bypass{Tests: []string{"", "int", "bool,int"}[r.IntN(3)], Apart: r.IntN(3), EndLoop: r.IntN(2) == 0}
			costs = append(costs, c)
		}
		guard.Amortise(costs)
		for _, c := range costs {
			entries = append(entries, c.Entry("example.com/m"))
		}
		r.Shuffle(len(entries), func(i, j int) { entries[i], entries[j] = entries[j], entries[i] })
		if diffs := guard.Compare("example.com/m", guard.Stored(entries), costs); diffs != nil {
			t.Fatalf("%+v differ from their entries: %+v", costs, diffs)
		}
	}
}
