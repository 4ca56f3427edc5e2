package noalloc_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// A grammar gives the choices for each hole. The first is the simplest. In a choice, $name is a hole
// and # is a number that no other choice has.
var grammar = map[string][]string{
	"pointer": {
		"p", "&v", "&v", "new(int)", "Same($pointer)", "NewNode($pointer).Get()", "NewGetter($pointer).Get()", "Get(Fixed{$pointer, $pointer})",
		"Get(&Node{P: $pointer})", "any($pointer).(*int)", "Apply($mapper, $pointer)", "Apply($mapper, $pointer)", "Call($mapper, $pointer)",
		"Relay($mapper, $pointer)", "$mapper($pointer)", "[]*int{$pointer, $pointer}[1]", "First($pointer, $pointer)", "Wrapped($pointer)",
		"Call(NewNode($pointer).Or, $pointer)", "GetOf(Fixed{$pointer, p})", "Keeper($pointer)()", "(&Pair[*int]{A: $pointer}).First()",
	},
	"mapper": {
		"Same[*int]", "Fresh", "Unchanged", "func(r *int) *int { return r }", "func(p *int) *int { return $pointer }",
		"func(p *int) *int {\n$statement\nreturn p\n}", "func(p *int) *int {\nv := *p\nTotal += v\n$statement\nreturn $pointer\n}",
	},
	"string": {"s", "s", "s[1:]", "Same(s)", `"text"`, "string($bytes)", "$string + s", "string(rune(v))", "Text($bytes)", "Text(s)", "Sum(s, s)", "string([]rune(s))"},
	"bytes": {
		"Buffer", "Buffer", "[]byte($string)", "[]byte($string)", `[]byte("constant")`, "make([]byte, 64)", "make([]byte, Long)", "make([]byte, 1<<17)",
		"append($bytes, 1)", "[]byte{1, 2}", "[]byte{1 << 17: 1}", "(&[16]byte{})[:]", "Bytes($string)", "strconv.AppendInt(nil, 1, 10)",
	},
	"value":  {"1", "v", "v & 255", "v % 64", "uint(v) % 64", "byte(v)", "int(byte(v))", "-v % 64", "len(s) % 64", "int(int8(v))", "float64(byte(v))", "$string", "$pointer", "$bytes", "Fixed{}", "Fixed{p, p}", "Big{v}", "[2]int{1, v}", "struct{}{}", "v > 0"},
	"number": {"1000", "v", "v & 15", "v % 64", "-v % 64", "Constant()", "Remainder(v)", "Remainder(-v)"},
	"condition": {
		"Flag", "Yes()", "No()", "Maybe()", "!($condition)", "$condition && $condition", "$condition || $condition",
		"int(int64(v)) != v", "int(int8(v)) != v", "int(uint(-v)) == -v",
	},
	"error": {
		"Check()", "Check()", "Never()", "TypedNil()", "Sometimes()", "Checked()", "Dropped()", "ErrConstant", "Unless(!Fail, NewError())", "Recovered()", "Cleared()", "Either(Check)",
		"func() error { return Check() }()", "func() error {\nif Fail {\nreturn NewError()\n}\nreturn nil\n}()",
	},
	"sequence": {"Once($pointer)", "Twice($pointer)", "Twice($pointer)", "Filter($sequence)", "Through($pointer)", "NewNode($pointer).All", "Opaque"},
	"statement": {
		"Total += v", "Total += *$pointer", "Total += *$pointer", "Total += *$pointer", "p = $pointer", "{\nv := v\n$statement\nTotal += v\n}",
		"Total += len($string)", "if $string == s {\nv++\n}", "Total += Table[$string]", "switch $string {\ncase \"a\":\nv++\n}",
		"switch $string {\ncase Same(s):\nv++\n}", "Total += Count($bytes)", "Fill($bytes)", "copy(Buffer, $string)", "copy(Buffer, $bytes)",
		"Total += len([]rune($string))", "Total += strings.Index($string, s)", "for _, c := range $bytes {\nTotal += int(c)\n}",
		"Inspect($value)", "Inspect($value, $value)", "Any = $value", "Store($value)", "StoreOf($value)", "PassOn($value)", "PassOnInline($value)", "StoreSecond($value, $value)", "(&Pair[*int]{}).Store()", "(&Pair[int]{A: v}).Store()", "InspectOf($value)", "Kept = $pointer",
		"k# := $number\nAny = k#", "k# := $number\nAny = int32(k#)", "k# := $number\nAny = float64(k#)", "k# := $number\nk# += v\nAny = k#", "StoreInt($number)",
		"k# := $number\nRun(func() { Any = k# })", "k# := Fixed{}\nAny = k#", "k# := Fixed{}\nStoreFixed(k#)", "StoreFixed(Fixed{})", "Any = Same($number)",
		"for v := range 3 {\nAny = v\n$statement\n}", "for v := range 2 {\nv += Long\nAny = v\n}", "for v := 254; v < 256; v++ {\nAny = v\n$statement\n}",
		"for v := 1; v >= 0; v-- {\nAny = v\nAny = v - 1\n}", "for v := 255; v <= 256; v++ {\nAny = v\n}", "for _, v := range [...]int{Long} {\nAny = v\n}",
		"if $condition {\n$statement\n} else {\n$statement\n}", "err# := $error\nif err# == nil {\n$statement\n}",
		"for Any = range Long {\n}", "for _, Any = range \"世\" {\n}", "for Any = range Buffer {\n}", "if Any == $string {\nv++\n}",
		"if Any == (Big{v}) {\nv++\n}", "switch Any {\ncase Big{v}:\nv++\n}", "Any = Pair[any]{A: 1000}", "k# := Pair[int]{1, 2}\nAny = struct{ A, B int }(k#)",
		"Total += Local[int]()", "Total += Local[[1 << 18]byte]()", "Total += Table16K[Fixed]()", "Total += Get0(Local[[1 << 18]byte])",
		"Total += map[int]int{1: v}[1]", "Total += map[int]Big{1: {v}}[1][0]", "Total += len(make(map[int]int, Long))",
		"for range Two {\n$statement\n}", "for v := 0; v < Two; v++ {\n$statement\n}", "if Flag {\n$statement\n} else {\n$statement\n}",
		"for p := range $sequence {\nTotal += *p\n$statement\n}", "for p := range $sequence {\nTotal += *p\n$statement\n}",
		"for s := range strings.SplitSeq(s, \",\") {\nTotal += len(s)\n$statement\n}",
		"func() {\n$statement\n}()", "f# := func() {\n$statement\n}\nf#()\nf#()", "f# := $mapper\nTotal += *f#($pointer) + *Call(f#, p)",
		"f# := $mapper\nif Flag {\nf# = $mapper\n}\nTotal += *f#($pointer)", "Run(func() {\n$statement\n})", "Do(func() { Do(func() {\n$statement\n}) })",
		"defer func() {\n$statement\n}()", "defer Call(Unchanged, $pointer)", "Hook = $mapper",
		"var g# Getter = NewNode($pointer)\nif Flag {\ng# = NewNode(p)\n}\nTotal += *g#.Get()",
		"if $error != nil {\nv++\n}", "if err := $error; err != nil {\n$statement\n}", "if err := $error; err != nil {\n$statement\npanic(err)\n}",
		"_, _ = $helper($pointer, $string)", "p, _ = $helper($pointer, s)",
	},
	// A step is a statement that may return.
	"step": {
		"$statement", "$statement", "$statement", "$statement", "$statement", "$statement", "$statement", "$statement",
		"if err := $error; err != nil {\n$statement\nreturn p, err\n}", "if err := $error; err != nil {\nreturn p, Unless(Flag, err)\n}",
		"if Fail {\n$statement\nreturn p, $error\n}", "if Fail {\n$statement\nif Flag {\nreturn p, nil\n}\nreturn p, NewError()\n}",
		"if _, err := $helper($pointer, s); err != nil {\nreturn p, err\n}", "if Flag {\nreturn $helper(p, $string)\n}",
		"fail# := func() error { return $error }\nif Fail {\nreturn p, fail#()\n}",
		"fail# := func() error { return NewError() }\nif Fail {\nreturn p, fail#()\n}\nif Flag {\n_ = Either(fail#)\n}",
		"fail# := func() error { return NewError() }\nif Fail {\nreturn p, fail#()\n}\n_ = fail#()",
		"fail# := func() error { return NewError() }\nif Fail {\nreturn p, fail#()\n}",
		"for p := range $sequence {\n$step\nTotal += *p\n}", "if Flag {\nreturn $pointer, nil\n}",
	},
}

var hole = regexp.MustCompile(`\$[a-z]+`)

// A generator writes functions of the form func(p *int, s string) (*int, error).
type generator struct {
	*rand.Rand
	main, dep strings.Builder
	names     int
}

// function writes a function and its helpers to a package.
func (g *generator) function(pkg *strings.Builder, directive, name string, depth int) {
	body := g.expand(pkg, strings.Repeat("$step\n", 1+g.IntN(2)), depth)
	fmt.Fprintf(pkg, "\n%s\nfunc %s(p *int, s string) (*int, error) {\nv := Long\n_ = v\n%sreturn p, nil\n}\n", directive, name, body)
}

func (g *generator) expand(pkg *strings.Builder, text string, depth int) string {
	g.names++
	return hole.ReplaceAllStringFunc(strings.ReplaceAll(text, "#", fmt.Sprint(g.names)), func(hole string) string {
		if hole == "$helper" {
			return g.helper(pkg, depth+1)
		}
		// The deeper, the likelier the simplest choice.
		choices := grammar[hole[1:]]
		if g.IntN(8) < depth {
			return g.expand(pkg, choices[0], depth+1)
		}
		return g.expand(pkg, choices[g.IntN(len(choices))], depth+1)
	})
}

func (g *generator) helper(pkg *strings.Builder, depth int) string {
	g.names++
	name := fmt.Sprint("Helper", g.names)
	if g.IntN(2) == 0 {
		pkg = &g.dep
	}
	g.function(pkg, []string{"", "", "//go:noinline"}[g.IntN(3)], name, depth-1)
	return name
}
