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
		b.WriteString(fmt.Sprintf("%c%t", 'é', i > 0))          // want `use b\.WriteString\("é"\); b\.WriteString\(strconv\.FormatBool\(i > 0\)\)`
		b.Write([]byte(fmt.Sprint(pairs[i].key)))               // want `format/write`
		io.WriteString(&b, fmt.Sprintf("%q", pairs[i].key))     // want `unless pairs\[i\]\.key is long`
		_, _ = fmt.Fprintln(&b)                                 // want `WriteByte`
		fmt.Fprintf(&b, "[%d]", b.Len())                        // want `use part := b\.Len\(\); b\.WriteByte\('\['\); b\.Write\(strconv\.AppendInt\(make\(`
		b.WriteString("<" + pairs[i].key + "/>")                // want `a temporary string is joined only to be written`
		b.WriteString("(" + b.String()[:1])                     // want `unless b is usually empty`
	}
	return b.String()
}

func shared(b *bytes.Buffer, p *pair, n int, data []byte) {
	defer func() { show(recover() != nil, b.String()) }()
	note := func() int { b.WriteString("!"); return 1 }
	fmt.Fprintf(b, "n=%d\n", n)         // want `use b\.WriteString\("n="\); b\.Write\(strconv\.AppendInt\(make\(\[\]byte, 0, 20\)`
	fmt.Fprintf(b, "%d", note())        // want `make`
	fmt.Fprintf(b, "a%d", note())       // want `use part := note\(\); b\.WriteByte\('a'\); b\.Write\(strconv\.AppendInt\(make\(\[`
	fmt.Fprintf(b, "%s%x", data, n)     // want `b.Write\(data\)`
	show(fmt.Fprintf(b, "%s", "x"))     // want `WriteString\("x"\)`
	show(fmt.Fprintf(b, "%d-%d", n, n)) // want `^[^;]*$`
	defer fmt.Fprintf(b, "%s", data)    // want `format/write`
	data[0]++
	fmt.Fprintf(b, "key=%s", p.key) // want `use key := p\.key; b\.WriteString\("key="\); b\.WriteString\(key\)`
}

func reused() string {
	var b bytes.Buffer
	b.WriteString("abc")
	old := b.Bytes()
	b.Reset()
	fmt.Fprintf(&b, "[%s]", old) // want `unless old shares memory with b`
	b.Reset()
	b.WriteString("<" + string(old)) // want `use part := string\(old\); b\.WriteByte\('<'\); b\.WriteString\(part\)`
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
	fmt.Fprint(out, len(s))     // want `AppendInt`
	fmt.Fprint(out, note())     // want `format/write`
	out.Flush()
}

func appends(b []byte, s, empty string, n int) []byte {
	b = fmt.Appendf(b, "%s:%d", s, n)            // want `unless another slice uses the spare capacity of b`
	b = append(b, fmt.Sprintf("%x", n)...)       // want `format/append`
	b = fmt.Appendf(b, "/%d", len(b))            // want `unless another slice uses the spare capacity of b`
	b = fmt.Appendf(b[:0], "%x", b[:2])          // want `unless b\[:2\] shares memory with b\[:0\]`
	show(fmt.Appendf(nil, "%s%s", empty, empty)) // want `unless empty text must leave the result nil`
	show(fmt.Appendf(nil, "n=%d", n))            // want `\[\]byte\("n="`
	return fmt.Appendln(b, s, n)                 // want `format/append`
}

func owned(parts []string) (key []byte) {
	for i, p := range parts {
		key = fmt.Appendf(key, "%s:%d", p, i) // want `; use key = append`
		key = fmt.Appendf(key, "%q", p)       // want `unless p is long`
	}
	return key
}

// The text does not fit behind head, so it must leave the rest of the array alone.
func spareRoom(n int) []byte {
	all := []byte("headtail")
	head := all[:4]
	head = fmt.Appendf(head, "id=%d", n) // want `spare capacity`
	return append(head, all...)
}

func main() {
	show(owned([]string{"a", "b"}), spareRoom(100000))
	show(private([]pair{{"a", 1000}, {"b", -1}}))
	shared(new(bytes.Buffer), nil, 255, []byte("d"))
	show(reused())
	otherWriters(os.Stdout, "s")
	show(appends(make([]byte, 0, 64), "s", "", 300))
}
