// The output of this program must be the same after the fixes.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
)

type pair struct {
	key   string
	value int
}

func show(values ...any) { fmt.Printf("%#v\n", values) }

func private(pairs []pair) string {
	var b strings.Builder
	for i := range pairs {
		fmt.Fprintf(&b, "%s=%d;", pairs[i].key, pairs[i].value) // want `^fmt.Fprintf parses its format and boxes 2 values on every iteration; use WriteString and`
		b.WriteString(fmt.Sprintf("%c%t", 'é', i > 0))          // want `WriteRune`
		b.Write([]byte(fmt.Sprint(pairs[i].key)))               // want `format/write`
		io.WriteString(&b, fmt.Sprintf("%q", pairs[i].key))     // want `AppendQuote`
		_, _ = fmt.Fprintln(&b)                                 // want `WriteByte`
		fmt.Fprintf(&b, "[%d]", b.Len())                        // want `strconv.Itoa`
		b.WriteString("<" + pairs[i].key + "/>")                // want `a temporary string is joined only to be written`
		b.WriteString("(" + b.String()[:1])
	}
	return b.String()
}

func shared(b *bytes.Buffer, p *pair, n int, data []byte) {
	defer func() { show(recover() != nil, b.String()) }()
	note := func() int { b.WriteString("!"); return 1 }
	fmt.Fprintf(b, "n=%d\n", n)         // want `AvailableBuffer`
	fmt.Fprintf(b, "%d", note())        // want `make`
	fmt.Fprintf(b, "a%d", note())       // want `WriteString\("a" \+`
	fmt.Fprintf(b, "%s%x", data, n)     // want `b.Write\(data\)`
	show(fmt.Fprintf(b, "%s", "x"))     // want `WriteString\("x"\)`
	show(fmt.Fprintf(b, "%d-%d", n, n)) // want `Itoa`
	defer fmt.Fprintf(b, "%s", data)    // want `format/write`
	data[0]++
	fmt.Fprintf(b, "key=%s", p.key) // want `WriteString\("key=" \+ p.key\)`
}

func reused() string {
	var b bytes.Buffer
	b.WriteString("abc")
	old := b.Bytes()
	b.Reset()
	fmt.Fprintf(&b, "[%s]", old) // want `string\(old\)`
	b.Reset()
	b.WriteString("<" + string(old))
	return b.String()
}

type loud struct{ bytes.Buffer }

func (l *loud) Write(p []byte) (int, error) { return l.Buffer.Write(bytes.ToUpper(p)) }

func otherWriters(w io.Writer, s string) {
	fmt.Fprintf(w, "%s\n", s)
	var l loud
	fmt.Fprintf(&l, "%s\n", s)
	l.WriteString(fmt.Sprintf("%s\n", s)) // want `format/sprintf`
	show(l.String())
	out := bufio.NewWriter(w)
	note := func() int { out.WriteString("!"); return 1 }
	fmt.Fprintf(out, "%s\n", s) // want `AvailableBuffer`
	fmt.Fprint(out, len(s))     // want `AppendInt`
	fmt.Fprint(out, note())     // want `format/write`
	out.Flush()
}

func appends(b []byte, s, empty string, n int) []byte {
	b = fmt.Appendf(b, "%s:%d", s, n)            // want `^fmt.Appendf .* use b = append\(b, s...\); b = append\(b, ':'\); b = strconv.AppendInt\(b, int64\(n\), 10\) \(format/append\)$`
	b = append(b, fmt.Sprintf("%x", n)...)       // want `format/append`
	b = fmt.Appendf(b, "/%d", len(b))            // want `Itoa`
	b = fmt.Appendf(b[:0], "%x", b[:2])          // want `EncodeToString`
	show(fmt.Appendf(nil, "%s%s", empty, empty)) // want `\(nil\)`
	show(fmt.Appendf(nil, "n=%d", n))            // want `\[\]byte\("n="`
	return fmt.Appendln(b, s, n)                 // want `format/append`
}

func main() {
	show(private([]pair{{"a", 1000}, {"b", -1}}))
	shared(new(bytes.Buffer), nil, 255, []byte("d"))
	show(reused())
	otherWriters(os.Stdout, "s")
	show(appends(make([]byte, 0, 64), "s", "", 300))
}
