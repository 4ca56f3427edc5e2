package prealloc

import (
	"bytes"
	"fmt"
	"io"
	"sort"
	"strconv"
	"strings"
	"unicode"
)

func extended(a, b []int) []int {
	all := make([]int, len(a))
	copy(all, a)
	all = append(all, b...) // want `give make the capacity len\(a\)\+len\(b\)`
	return all
}

func framed(body []byte) []byte {
	frame := make([]byte, 4)
	frame[3] = byte(len(body))
	frame = append(frame, body...) // want `give make the capacity len\(body\)\+4`
	return frame
}

func leadingZeros(xs []int) []int {
	out := make([]int, len(xs))
	for _, x := range xs {
		out = append(out, x) // want `unless it is meant to start with as many zero values`
	}
	return out
}

func filterKept(xs []int) (kept []int) {
	for _, x := range xs {
		if x > 0 {
			kept = append(kept, x) // want `unless the loop often adds nothing`
		}
	}
	return kept
}

func filterJoined(words []string) string {
	var parts []string
	for _, w := range words {
		if w != "" {
			parts = append(parts, w) // want `create it with make\(\[\]string, 0, 16\), which is on the stack`
		}
	}
	sort.Strings(parts)
	return strings.Join(parts, ",")
}

func balanced(text string) bool {
	var open []rune
	for _, r := range text {
		if r == '(' {
			open = append(open, r) // want `create it with make\(\[\]rune, 0, 64\), which is on the stack`
		} else if len(open) > 0 {
			open = open[:len(open)-1]
		}
	}
	return len(open) == 0
}

func key(buf *bytes.Buffer, name string, id int64) string {
	var b []byte
	b = append(b, name...) // want `create it with make\(\[\]byte, 0, 256\), which is on the stack`
	b = strconv.AppendInt(b, id, 10)
	buf.Write(b)
	return string(b)
}

func notScratch(w io.Writer, next func() byte) (bool, int, []byte) {
	var written, tested, measured, forked, sorted []byte
	for c := next(); c != 0; c = next() {
		written = append(written, c) // want `reserve its usual length before the first append, if that can be estim`
		tested = append(tested, c)   // want `reserve its usual length before the first append, if that can be estim`
		measured = append(measured, c)
		forked = append(forked, c) // want `reserve its usual length before the first append, if that can be estim`
		sorted = append(sorted, c) // want `reserve its usual length before the first append, if that can be estim`
	}
	w.Write(written)
	sort.Slice(sorted, nil)
	return tested == nil, cap(measured), append(forked, 0)
}

func reversed(s string, n int) (string, int) {
	b := make([]byte, len(s)) // want `up to 512 elements, slice it from make\(\[\]byte, 512\), which is on the s`
	for i := range b {
		b[i] = s[len(s)-1-i]
	}
	seen := make([]int, 0, n) // want `up to 64 elements, slice it from make\(\[\]int, 64\), which is on the stac`
	kept := make([]byte, n)
	fmt.Println(kept)
	return string(b), cap(seen)
}

func pair(name, value string) string {
	var b strings.Builder
	b.WriteString(name) // want `first call b\.Grow\(len\(name\)\+len\(value\)\+1\)`
	b.WriteByte('=')
	b.WriteString(value)
	return b.String()
}

func rotated(s string) string {
	b := new(strings.Builder)
	for _, r := range s {
		b.WriteRune(unicode.ToUpper(r)) // want `first call b\.Grow\(len\(s\)\)`
	}
	return b.String()
}

func joinedNames(lists []list) string {
	var b strings.Builder
	b.WriteByte('[') // want `first call b\.Grow, if`
	for i, l := range lists {
		if i > 0 {
			b.WriteString(", ")
		}
		b.WriteString(l.name)
	}
	b.WriteByte(']')
	return b.String()
}

func described(l *list) string {
	var b strings.Builder
	b.WriteString("list ") // want `first call b\.Grow, if the length can be estimated`
	fmt.Fprintf(&b, "%5v", l.items)
	return b.String()
}

func unforeseen(s string, next func() string) string {
	var late strings.Builder
	late.WriteString(next()) // want `first call late\.Grow, if the length can be estimated`
	late.WriteString(s)
	var sized strings.Builder
	sized.Grow(99)
	sized.WriteString(s)
	sized.WriteString(s)
	var some strings.Builder
	for i := range len(s) {
		if s[i] != ' ' {
			some.WriteByte(s[i]) // want `first call some\.Grow, if the length can be estimated`
		}
	}
	return late.String() + sized.String() + some.String()
}

func buffered(words []string, skip func(string) bool) string {
	var buf bytes.Buffer // want `first 64 bytes are on the stack`
	for _, w := range words {
		if !skip(w) {
			buf.WriteString(w)
		}
	}
	return buf.String()
}

func printed(l *list, encode func(*bytes.Buffer)) (string, string) {
	var buf bytes.Buffer // want `use a strings\.Builder and call its Grow, if the length can be estimate`
	fmt.Fprint(&buf, l)
	var handed bytes.Buffer
	encode(&handed)
	return buf.String(), handed.String()
}

func shadows(room []byte, w io.Writer) {
	if w != nil {
		defer fmt.Fprintln(w)
		room := make([]byte, len(room)) // want `^[^;]*$`
		fmt.Fprintln(w, len(room))
	}
}

func opaque(seq func(func(string) bool)) (string, string, string) {
	var parts []string
	var buf bytes.Buffer // want `use a strings\.Builder and call its Grow, if the length can be estimate`
	for part := range seq {
		parts = append(parts, part) // want `reserve its usual length before the first append, if that can be estim`
		buf.WriteString(part)
	}
	var stars strings.Builder
	for range buf.String() {
		stars.WriteRune('*') // want `first call stars\.Grow, if the length can be estimated`
	}
	return strings.Join(parts, ","), buf.String(), stars.String()
}

func inlined(s string) string {
	var parts []string
	for part := range strings.SplitSeq(s, ",") {
		parts = append(parts, part) // want `create it with make\(\[\]string, 0, 16\), which is on the stack`
	}
	return strings.Join(parts, ";")
}

func optional(name string, id int, loud bool) string {
	var b strings.Builder
	b.WriteString(name) // want `first call b\.Grow, if`
	b.WriteString(strconv.Itoa(id))
	if loud {
		b.WriteString("!!!")
	}
	return b.String()
}

func tagged(name, tag string) string {
	var buf bytes.Buffer // want `first 64 bytes are on the stack`
	buf.WriteString(name)
	if tag != "" {
		buf.WriteByte('-')
		buf.WriteString(tag)
	}
	return buf.String()
}

func bulk(words []string) (string, int) {
	var line []byte
	var queue []int
	for i, w := range words {
		line = append(line, w...)              // want `unless it often outgrows that`
		if queue = append(queue, i); w == "" { // want `unless it often outgrows that`
			queue = queue[1:]
		}
	}
	return string(line), len(queue)
}

func checked(words []string) ([]string, error) {
	out := []string{}
	for _, w := range words {
		if w == "" {
			return nil, fmt.Errorf("no word")
		}
		out = append(out, w) // want `min\(len\(words\), 143\)`
	}
	return out, nil
}

func flipped(b []byte) []byte {
	out := []byte{}
	for _, c := range b {
		out = append(out, ^c) // want `unless it often gets more than that`
	}
	return out
}

func terminated(b []byte) ([]byte, []byte) {
	var out []byte
	for _, c := range b {
		out = append(out, c+1) // want `unless it often gets more than that`
	}
	return append(flipped(b), 0), append(out, 0)
}

func parsed(words []string) []int {
	var out []int
	for _, w := range words {
		n, err := strconv.Atoi(w)
		if err != nil {
			break
		}
		out = append(out, n) // want `unless a failure must leave out nil`
	}
	return out
}

func drained(set map[int]bool) []int {
	out := []int{}
	for key := range set {
		out = append(out, key) // want `prealloc/estimate`
		delete(set, key+1)
	}
	return out
}

func extendedNames(a, b []string) []string {
	all := make([]string, len(a))
	copy(all, a)
	all = append(all, b...) // want `give make the capacity len\(a\)\+len\(b\) \(`
	return all
}
