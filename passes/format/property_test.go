package format

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/perflint/perflint/internal/testing/checktest"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the generated program")
	count = flag.Int("calls", 400, "how many calls to generate")
)

// A family is a set of types that share values and verbs.
type family struct{ types, verbs, values string }

var families = []family{
	{"string text stringer failure", "svqx", `"" "a" "é\xff\x00" "%d" "\"\\\n" "\U0010ffff\xed\xa0\x80"`},
	{"[]byte blob", "sqx", `nil []byte{} []byte("a\xff") []byte{0,255}`},
	{"[2]byte", "x", `[2]byte{} [2]byte{15,255}`},
	{"bool toggle", "tv", `true false`},
	{"int8", "dvxqc", `0 -1 -128 127 65`},
	{"uint8", "dvxXqc", `0 10 39 128 255`},
	{"int16", "dvxqc", `-32768 32767 233`},
	{"uint16", "dvxqc", `0xd800 0xfffd 65535`},
	{"int32 letter", "dvxqc", `-1<<31 1<<31-1 0x10ffff 0x110000 0xdfff 'é'`},
	{"uint32", "dvxqc", `1<<32-1 1<<31 1<<31+65 'A'`},
	{"int level money", "dvx", `math.MinInt math.MaxInt 0 -1 99 100`},
	{"int64", "dvxc", `math.MinInt64 math.MaxInt64 1<<32+65`},
	{"uint uintptr", "dvx", `math.MaxUint 0 256`},
	{"uint64", "dvxq", `math.MaxUint64 1<<63 1<<32+65`},
	{"float64 ratio", "vfeg", `0 0.1 1e20 1e21 1e-7 123456789 math.MaxFloat64 math.Inf(1) math.Inf(-1) math.NaN() math.Copysign(0,-1)`},
	{"float32", "vfg", `0.1 16777217 1e21 math.SmallestNonzeroFloat32 math.Inf(1)`},
}

var modifiers = []string{"", "", "", "", "", "", "", "", "", "", "02", "02", "04", "3", "-5", ".2", ".0"}

var texts = []string{"", "", ":", "%%", " and ", "é", "\xff", "\n", `"`, `\`, "`", "'"}

// Each frame puts a call in one of the places that the check tells apart.
var frames = []string{
	"show(fmt.Sprint%s(%s))",
	"show((fmt.Sprint%s(%s) + \"!\")[1:])",
	"var b strings.Builder\nfmt.Fprint%s(&b, %s)\nshow(b.String())",
	"var b strings.Builder\nshow(b.WriteString(fmt.Sprint%s(%s)))\nshow(b.String())",
	"fmt.Fprint%s(shared, %s)\nshow(shared.String())\nshared.Reset()",
	"shared.Write([]byte(fmt.Sprint%s(%s)))\nshow(shared.String())\nshared.Reset()",
	"var b []byte\nb = fmt.Append%s(b, %s)\nshow(b)",
	"show(fmt.Append%s(nil, %s))",
	"s := \"\"\nfor range min(ticks, 0) + 2 {\ns += \"<\" + s + \">\"\ns += fmt.Sprint%s(%s)\n}\nshow(s)",
}

const prelude = `package main

import (
	"bytes"
	"fmt"
	"math"
	"strings"
)

type (
	text     string
	stringer string
	failure  string
	blob     []byte
	toggle   bool
	letter   rune
	level    int
	money    int
	ratio    float64
)

func (stringer) String() string { return "stringer" }
func (failure) Error() string { panic("failure") }
func (level) String() string { return "level" }
func (money) Format(f fmt.State, _ rune) { f.Write([]byte("money")) }

var (
	shared = new(bytes.Buffer)
	ticks  int
)

// tick shows when, and how often, an operand is evaluated.
func tick[T any](value T) T {
	ticks++
	shared.WriteByte('0' + byte(ticks%10))
	return value
}

func show(values ...any) { fmt.Printf("%#v %d\n", values, ticks) }
`

// TestGeneratedCalls compiles and runs random calls before and after their fixes.
func TestGeneratedCalls(t *testing.T) {
	random := rand.New(rand.NewPCG(*seed, 0))
	var program, main strings.Builder
	program.WriteString(prelude)
	for i := range *count {
		fmt.Fprintf(&program, "\nfunc f%d() {\n%s\n}\n", i, generate(random))
		fmt.Fprintf(&main, "f%d()\n", i)
	}
	fmt.Fprintf(&program, "\nfunc main() {\n%s}\n", &main)

	gopath := t.TempDir()
	dir := filepath.Join(gopath, "src", "generated")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(program.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	fixes := checktest.KeepsOutput(t, Analyzer, gopath, "generated")
	if t.Logf("%d fixes for %d calls", fixes, *count); fixes < *count/3 {
		t.Error("too few to test the fixes")
	}
}

func choose[T any](random *rand.Rand, options []T) T { return options[random.IntN(len(options))] }

// generate returns the body of a function with one call.
func generate(random *rand.Rand) string {
	var declarations, format strings.Builder
	var args []string
	format.WriteString(choose(random, texts))
	for i := range 1 + random.IntN(3) {
		f := choose(random, families)
		operand := choose(random, strings.Fields(f.types)) + "(" + choose(random, strings.Fields(f.values)) + ")"
		switch random.IntN(8) {
		case 0: // as it is, often a constant
		case 1:
			operand = "tick(" + operand + ")"
		case 2:
			f, operand = family{verbs: "d"}, "ticks"
		default:
			fmt.Fprintf(&declarations, "x%d := %s\n", i, operand)
			operand = fmt.Sprint("x", i)
		}
		if random.IntN(16) == 0 {
			f.verbs = "sdvtxqc" // perhaps a wrong one
		}
		format.WriteString("%" + choose(random, modifiers) + choose(random, strings.Split(f.verbs, "")) + choose(random, texts))
		args = append(args, operand)
	}
	suffix := choose(random, []string{"f", "f", "f", "f", "", "ln"})
	if suffix == "f" {
		args = append([]string{fmt.Sprintf("%q", &format)}, args...)
	}
	return declarations.String() + fmt.Sprintf(choose(random, frames), suffix, strings.Join(args, ", "))
}
