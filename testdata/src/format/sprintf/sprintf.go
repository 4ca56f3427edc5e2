// The output of this program must be the same after the fixes.
package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

type (
	path   string
	level  int
	masked string
	cents  int
	lazy   int
	blob   []byte
	octet  byte
	toggle bool
)

func (level) String() string  { return "level" }
func (masked) String() string { return "***" }
func (cents) Format(f fmt.State, _ rune) {
	f.Write([]byte("money"))
}
func (*lazy) String() string { return "lazy" }

const keyFormat = "key/%d"

func show(values ...any) { fmt.Printf("%#v\n", values) }

func verbs(s string, i int, u uint64, b byte, r rune, f float64, ok bool, data []byte, sum [4]byte) {
	show(fmt.Sprintf("%s:%d", s, i+1))      // want `^fmt.Sprintf parses its format and boxes 2 values on every call; use s \+ ":" \+ string\(strconv.AppendInt\(make\(\[\]byte, 0, 20\), int64\(i\+1\), 10\)\) \(format/sprintf\)$`
	show(fmt.Sprintf("%d %x", u, u))        // want `use concatenation and strconv`
	show(fmt.Sprintf("%v %c", b, b))        // want `parses its format on every call`
	show(fmt.Sprintf("%c%d", r, r))         // want `use string\(utf8\.AppendRune\(make\(\[\]byte, 0, 4\), r\)\) \+ string\(strconv\.Ap`
	show(fmt.Sprintf("%x", -i))             // want `FormatInt\(int64\(-i\), 16\)`
	show(fmt.Sprintf("%v", f))              // want `FormatFloat`
	show(fmt.Sprintf("%t", ok || i > 0))    // want `FormatBool`
	show(fmt.Sprintf("%q=%x", s, s))        // want `Quote`
	show(fmt.Sprintf("%s %x", data, sum))   // want `sum\[:\]`
	show(fmt.Sprintf("%x", [1]byte{b}))     // want `call \(format`
	show(fmt.Sprintf("100%% %s", s))        // want `"100% " \+ s`
	show(fmt.Sprintf(`"%s"\`, s))           // want `use `
	show(fmt.Sprint(i, i, s, i))            // want `fmt.Sprint boxes 4 values`
	show(fmt.Sprintln(s, i))                // want `"\\n"`
	show(fmt.Sprintf(keyFormat, i))         // want `"key/"`
	show(fmt.Sprintf(time.Kitchen+"%d", i)) // want `unless the text must stay in step with Kitchen`
}

func named(p path, l level, z lazy, b blob, t toggle) {
	show(fmt.Sprintf("%s.bak", p)) // want `string\(p\)`
	show(fmt.Sprintf("%d", l))     // want `int\(l\)`
	show(fmt.Sprintf("%v", z))     // want `int\(z\)`
	show(fmt.Sprintf("%s", b))     // want `string\(b\)`
	show(fmt.Sprint(t, p, t))      // want `bool\(t\)`
}

func offThePath[T ~int](x T, i int, wide int64, s string, err error, args []any) {
	show(fmt.Sprintf("%[1]d%[1]d", i), fmt.Sprintf("%+d", i), fmt.Sprintf("%X", i))
	show(fmt.Sprintf("%d %s", i), fmt.Sprintf("%d", i, i), fmt.Sprintf("%d", s), fmt.Sprintf("%d%", i), fmt.Sprintf("%s", i))
	show(fmt.Sprintf("%v", err), fmt.Sprintf("%v", nil), fmt.Sprintf("%v", x), fmt.Sprintf("%v", args...), fmt.Sprintf(s))
	show(fmt.Sprintf("%x", level(i)), fmt.Sprintf("%d", cents(i)))
	show(fmt.Sprintf("%c", wide), fmt.Sprintf("%v", []byte(s)), fmt.Sprintf("%s", []octet{65}), fmt.Sprint(), fmt.Sprint(two()))
	defer fmt.Sprintf("%d", i)
}

func two() (int, int) { return 1, 2 }

func places(s string, i int) {
	show(fmt.Sprintf("id-%s", s)[:4])    // want `use `
	show(s+fmt.Sprintf("-%s", s), 0)     // want `use `
	show(fmt.Sprintf("%s", s+s)[1])      // want `use `
	show(fmt.Sprintf("%d/%s", i*2, s+s)) // want `use `
	if fmt.Sprintf("%s!", s) == s {      // want `use `
		return
	}
	show(fmt.Sprintf( // want `value \(format`
		"%d",
		i, // milliseconds
	))
}

func constants(s string) {
	show(fmt.Sprintf("%s-%s", "a", "b")) // want `"a-b"`
	show(fmt.Sprintf("%c%d", 'a', 'a'))  // want `use `
	switch s {
	case "a":
	case fmt.Sprintf("a"): // want `unless a constant is an error here`
	}
	show(len(map[string]int{"a": 1, fmt.Sprint("a"): 2})) // want `unless a constant is an error here`
}

var (
	counter int
	word    = "old"
)

func next() int { counter++; word += "+"; return counter }

func order(data []byte, local int) {
	spoil := func() int { data[0]++; return 0 }
	show(fmt.Sprintf("%d %d", next(), next()))              // want `use `
	show(fmt.Sprintf("%d %d", local, next()))               // want `use `
	show(fmt.Sprintf("%s %d", word, next()))                // want `use `
	show(fmt.Sprintf("%d %d", counter, next()))             // want `unless a later call changes counter`
	show(fmt.Sprintf("%s %d", data, spoil()))               // want `unless a later call changes data`
	show(fmt.Sprintf("%s!", word), next())                  // want `unless a later call changes word`
	show(fmt.Sprintf("%s!", strings.ToUpper(word)), next()) // want `use `
}

func shadows(strconv int, p path) {
	show(fmt.Sprintf("%d", strconv)) // want `call \(format`
	string := 1
	show(fmt.Sprintf("%s", p), string) // want `unless the result must be a copy`
}

func main() {
	verbs("h\xffé", 300, 1<<64-1, 200, -5, 1e21, false, []byte("da"), [4]byte{1, 2, 3, 255})
	named("a", 2, 3, blob("b"), true)
	offThePath(level(1), 7, 1<<32+'A', "50%%", errors.New("late"), []any{1})
	places("abc", 4)
	constants("a")
	order([]byte("a"), 1)
	shadows(1, "p")
}

type (
	color   int
	fragile int
	host    struct{ name string }
)

func (c color) String() string {
	switch c {
	case 0:
		return "red"
	}
	return "color(" + strconv.Itoa(int(c)) + ")" // want `use string\(strconv\.AppendInt\(make\(\[\]byte, 0, 20\), int64\(int\(c\)\), 10\)\)`
}

func (f fragile) String() string { return []string{"a"}[f] }
func (h host) String() string    { return h.name }

func init() {
	stringers(1, 5, host{"h"}, nil, time.Second)
	for _, n := range []int{-15, -5, 0, 7, 123} {
		widths(n, uint16(n), byte(n), "é", float64(n)/3)
	}
	show(numbers(1234, 0.5, ""), runs("a", "b"))
}

func stringers(c color, f fragile, h host, p *host, d time.Duration) {
	show(fmt.Sprintf("%s after %v", c, d)) // want `use c\.String\(\) \+ " after " \+ d\.String\(\)`
	show(fmt.Sprint(h))                    // want `unless the result must be a copy`
	show(fmt.Sprintf("%s", f), fmt.Sprintf("%s", p), fmt.Sprintf("%q", c))
}

var epoch = time.Unix(0, 0).UTC()

func widths(n int, u uint16, b byte, s string, f float64) {
	show(fmt.Sprintf("%02d", n))            // want `use concatenation and strconv`
	show(fmt.Sprintf("%04d", n))            // want `unless n is negative`
	show(fmt.Sprintf("%04x", u))            // want `use concatenation and strconv`
	show(fmt.Sprintf("%02X", b))            // want `use string\(\[\]byte\{"0123456789ABCDEF"\[b>>4\], "0123456789ABCDEF"\[b&15\]\}\)`
	show(fmt.Sprintf("%-4s|", s))           // want `use s \+ "    "\[min\(utf8\.RuneCountInString\(s\), 4\):\] \+ "\|"`
	show(fmt.Sprintf("%3d", next()))        // want `use concatenation and strconv`
	show(fmt.Sprintf("%02d", epoch.Hour())) // want `use concatenation and strconv`
	show(fmt.Sprintf("%.2f", f))            // want `make\(\[\]byte, 0, 313\)`
	show(fmt.Sprintf("%03d %5s", 7, "é"))   // want `use "007     é"`
}

func numbers(n int, f float64, unit string) []string {
	return []string{
		strconv.Itoa(n) + "ms",                          // want `use string\(strconv\.AppendInt\(make\(\[\]byte, 0, 20\), int64\(n\), 10\)\)`
		unit + "=" + strconv.FormatFloat(f, 'f', 1, 64), // want `use string\(strconv\.AppendFloat\(make\(\[\]byte, 0, 312\), f, 'f', 1, 64\)\)`
		strconv.Itoa(n) + unit,
		"0b" + strconv.FormatInt(int64(n), 2),
	}
}

func runs(name, value string) string {
	s := name + ":"
	s += value // want `use one concatenation`
	show(s)
	s += ";"
	s += s
	t := word + ":"
	t += strconv.Itoa(next()) // want `unless a later call changes an earlier part`
	return s + t
}

func reusing(token func() string) string {
	s := token() + ":"
	s += token() // want `unless a later call reuses the bytes of an earlier part`
	return s
}

func smallKey(n int64) string { return "k" + strconv.FormatInt(n, 16) } // want `unless the function or its caller must stay small enough to be inlined`

func collected(keys, values []string) string {
	var pairs []string
	for i, key := range keys {
		pairs = append(pairs, key+"="+values[i]) // want `unless they are few and long`
	}
	quoted := make([]string, len(keys))
	for i, key := range keys {
		quoted[i] = "<" + key + ">" // want `unless they are few and long`
	}
	var needed []string
	for _, key := range keys {
		needed = append(needed, key+"!")
	}
	show(needed)
	return strings.Join(pairs, ",") + strings.Join(quoted, ",") + strings.Join(needed, ",")
}
