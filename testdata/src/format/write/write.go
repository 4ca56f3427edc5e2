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
		fmt.Fprintf(&b, "%s=%d;", pairs[i].key, pairs[i].value) // want `use a write for each part, unless`
		b.WriteString(fmt.Sprintf("%c%t", 'é', i > 0))          // want `use "é" \+ strconv\.FormatBool\(i > 0\)`
		b.Write([]byte(fmt.Sprint(pairs[i].key)))               // want `format/write`
		io.WriteString(&b, fmt.Sprintf("%q", pairs[i].key))     // want `use fmt\.Fprintf\(&b, \.\.\.\)`
		_, _ = fmt.Fprintln(&b)                                 // want `WriteByte`
		fmt.Fprintf(&b, "[%d]", b.Len())                        // want `use one Write of text`
		b.WriteString("<" + pairs[i].key + "/>")                // want `a temporary string is joined only to be written`
		b.WriteString("(" + b.String()[:1])                     // want `use a write for each part, unless`
	}
	return b.String()
}

func shared(b *bytes.Buffer, p *pair, n int, data []byte) {
	defer func() { show(recover() != nil, b.String()) }()
	note := func() int { b.WriteString("!"); return 1 }
	fmt.Fprintf(b, "n=%d\n", n)         // want `use Grow and a write for each part`
	fmt.Fprintf(b, "%d", note())        // want `make`
	fmt.Fprintf(b, "a%d", note())       // want `use Grow and a write for each part`
	fmt.Fprintf(b, "%s%x", data, n)     // want `unless data shares memory with b`
	show(fmt.Fprintf(b, "%s", "x"))     // want `WriteString\("x"\)`
	show(fmt.Fprintf(b, "%d-%d", n, n)) // want `^[^;]*$`
	defer fmt.Fprintf(b, "%s", data)    // want `format/write`
	data[0]++
	fmt.Fprintf(b, "key=%s", p.key) // want `use Grow and a write for each part`
}

func reused() string {
	var b bytes.Buffer
	b.WriteString("abc")
	old := b.Bytes()
	b.Reset()
	fmt.Fprintf(&b, "[%s]", old) // want `unless old shares memory with b`
	b.Reset()
	b.WriteString("<" + string(old)) // want `use Grow and a write for each part`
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
	fmt.Fprintf(out, "%s\n", s) // want `unless the writer under out minds how the text is split`
	fmt.Fprint(out, len(s))     // want `unless the writer under out minds how the text is split`
	fmt.Fprint(out, note())     // want `format/write`
	out.Flush()
}

func appends(b []byte, s, empty string, n int) []byte {
	b = fmt.Appendf(b, "%s:%d", s, n)            // want `use slices\.Grow and an append for each part`
	b = append(b, fmt.Sprintf("%x", n)...)       // want `format/append`
	b = fmt.Appendf(b, "/%d", len(b))            // want `use slices\.Grow and an append for each part`
	b = fmt.Appendf(b[:0], "%x", b[:2])          // want `unless b\[:2\] shares memory with b\[:0\]`
	show(fmt.Appendf(nil, "%s%s", empty, empty)) // want `unless empty text must leave the result nil`
	show(fmt.Appendf(nil, "n=%d", n))            // want `\[\]byte\("n="`
	return fmt.Appendln(b, s, n)                 // want `format/append`
}

func owned(parts []string) (key []byte) {
	for i, p := range parts {
		key = fmt.Appendf(key, "%s:%d", p, i) // want `use slices\.Grow and an append for each part`
		key = fmt.Appendf(key, "%q", p)       // want `unless p is long`
	}
	return key
}

// The text does not fit behind head, so it must leave the rest of the array alone.
func spareRoom(n int) []byte {
	all := []byte("headtail")
	head := all[:4]
	head = fmt.Appendf(head, "id=%d", n) // want `use slices\.Grow and an append for each part`
	return append(head, all...)
}

type keeper struct{ kept [][]byte }

func (k *keeper) Write(p []byte) (int, error) { k.kept = append(k.kept, p); return len(p), nil }

func anyVerbs(w io.Writer, k *keeper, b []byte, values ...any) []byte {
	w.Write([]byte(fmt.Sprintf("%#v\n", values))) // want `use fmt\.Fprintf\(w, \.\.\.\)`
	io.WriteString(w, fmt.Sprintln(values...))    // want `unless Write and WriteString of w do different things`
	k.Write([]byte(fmt.Sprint(values)))
	var local strings.Builder
	for _, v := range values {
		local.WriteString(fmt.Sprintf("%+v", v)) // want `unless the loop seldom runs, since local then moves to the heap`
	}
	show(local.String())
	show([]byte(fmt.Sprintf("v=%v", values)))      // want `use fmt\.Appendf\(nil, \.\.\.\)`
	show([]byte(fmt.Sprint(values...)))            // want `unless empty text must not give nil`
	return append(b, fmt.Sprintf("%v", values)...) // want `use fmt\.Appendf\(b, \.\.\.\)`
}

func label(p pair) string {
	return fmt.Sprintf("%+v of %+v", p, p.key) + fmt.Sprint(p)
}

func helpers(b []byte, buf *bytes.Buffer, p pair) []byte {
	buf.WriteString(label(p))     // want `unless it reads its own text`
	return append(b, label(p)...) // want `unless another slice uses the spare capacity`
}

func main() {
	show(anyVerbs(os.Stdout, new(keeper), nil, 1, "a"), helpers(nil, new(bytes.Buffer), pair{}))
	show(owned([]string{"a", "b"}), spareRoom(100000))
	show(private([]pair{{"a", 1000}, {"b", -1}}))
	shared(new(bytes.Buffer), nil, 255, []byte("d"))
	show(reused())
	otherWriters(os.Stdout, "s")
	show(appends(make([]byte, 0, 64), "s", "", 300))
}
