// The output of this program must be the same after the fixes.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"
)

type name string

var (
	digits = regexp.MustCompile(`\d+`)
	counts = map[string]int{"a1": 1}
)

func show(values ...any) { fmt.Printf("%#v\n", values) }

var banner = "a1"

func twins(s string, n name, b, c []byte) {
	show(strings.Contains(string(b), "1"))       // want `^string\(b\) makes a copy on every call; use bytes.Contains\(b, \[\]byte\("1"\)\) \(convert/twin\)$`
	show(strings.Index(string(b), string(c)))    // want `bytes.Index\(b, c\)`
	show(strings.HasPrefix(string(b), s))        // want `bytes.HasPrefix`
	show(bytes.Contains([]byte(n), []byte("a"))) // want `strings.Contains\(string\(n\), "a"\)`
	show(utf8.ValidString(string(b)))            // want `utf8.Valid`
	show(digits.Match([]byte(s)))                // want `allocates a copy .* digits.MatchString\(s\)`
	show(digits.FindStringIndex(string(b)))      // want `FindIndex.*unless the text is often on a stack`
	show(digits.Match([]byte(banner)))           // want `digits.MatchString\(banner\) \(`
	show(append(c[:0:0], string(b)...))          // want `b...`
	show(string(b)[1])                           // want `b\[1\]`
	show(fmt.Sprint(strconv.Atoi(string(b))))    // want `unsafe.String.*unless package unsafe is ruled out`
	spoil := func() byte { b[0]++; return 'a' }
	show(strings.IndexByte(string(b), spoil())) // want `bytes.IndexByte`
}

func free(s string, b []byte) {
	show(bytes.HasPrefix([]byte(s), []byte("a")), utf8.Valid([]byte(s)), len([]rune(s)), len(string(b)))
	show(counts[string(b)], string(b) == s, digits.Match([]byte("12")), strings.Contains(string(b), s))
	var buf bytes.Buffer
	buf.Write([]byte(s))
	key := string(b)
	show(counts[key])
}

func writers(w *bufio.Writer, s string, b []byte) {
	var buf bytes.Buffer
	buf.WriteString(string(b)) // want `buf.Write\(b\) \(`
	read := bytes.NewBufferString("ab")
	read.WriteString(string(read.Next(1))) // want `unless the bytes are the buffer's own`
	defer os.Stdout.WriteString(string(b))
	os.Stdout.WriteString(string(b))       // want `os.Stdout.Write\(b\)`
	io.Writer(w).Write([]byte(s))          // want `use io.WriteString.*unless the writer has no WriteString`
	w.Write([]byte(s))                     // want `w.WriteString\(s\)`
	io.Copy(w, bytes.NewReader([]byte(s))) // want `strings.NewReader\(s\)`
	show(bytes.NewReader([]byte(s)).Len(), w.Flush())
	b[0]++
}

var kept string

func roundTrips(s string, b, empty []byte) {
	show(strconv.Quote(string(bytes.TrimSpace([]byte(s))))) // want `strings.TrimSpace\(s\) \(convert/roundtrip\)`
	show([]byte(strings.ToUpper(string(b))))                // want `bytes.ToUpper\(b\)`
	show([]byte(strings.ToLower(string(empty))))            // want `bytes.ToLower`
	show([]byte(string(empty)))                             // want `append`
	show([]byte(strings.TrimSpace(string(b))))              // want `unless the result must be a copy`
	show(strings.Count(string([]byte(s)), "a"))             // want `use s `
	kept = string([]byte(s[:1]))
}

func keys(b []byte) int {
	word := string(b) // want `write string\(b\) in place of word`
	if word == "end" {
		return 0
	}
	if n, ok := counts[word]; ok {
		show(n)
	}
	return 1
}

func intern(b []byte) int {
	key := string(b) // want `make key only when it is missing`
	if n, ok := counts[key]; ok {
		return n
	}
	counts[key] = len(counts)
	return 0
}

func keysThatNeedTheCopy(b []byte) {
	before := string(b)
	b[0]++
	show(before == "a1", counts[before])
	stored := string(b)
	counts[stored]++
	show(counts[stored])
}

func hidden(b []byte) bool {
	word := string(b) // want `convert/key`
	if b := 1; b > 0 {
		return word == "a1"
	}
	return false
}

func runes(s string, n name) {
	sum := 'a'
	for _, r := range []rune(n) { // want `range over n itself \(`
		sum += r
	}
	for _, r := range []rune(n) { // want `range over n itself, unless`
		show(r, sum)
	}
	for i, r := range []rune(s) {
		show(i, r)
	}
	all := []rune(s) // want `utf8.RuneCountInString\(s\)`
	show(len(all))
	show([]rune(s)[0]) // want `DecodeRuneInString`
}

func refill(b []byte) int { return copy(b, "zz") }

// A conversion within a statement is made after its calls.
func overwrittenLater(b []byte) (bool, int) {
	word := string(b)
	return word == "a1", refill(b)
}

func computedKey(next func() []byte) (int, bool) {
	word := string(bytes.TrimSpace(next())) // want `keep the bytes in word and write string\(word\) at each use`
	return counts[word], word == "a1"
}

// The string may share a buffer that is about to be reused.
func shared(buf []byte) {
	s := unsafe.String(&buf[0], len(buf))
	trimmed := string(bytes.TrimSpace([]byte(s)))                         // want `unless the result must be a copy`
	found := bytes.Contains([]byte(s), []byte(strconv.Itoa(refill(buf)))) // want `unless a call in the statement changes an operand`
	show(trimmed, found, string([]byte(s)))
}

// The twins of these would allocate more.
func noCheaper(b []byte) (int, bool, byte) {
	var page [4096]byte
	n := copy(page[:], b)
	small := []byte(strings.ToLower(string(b)))
	small[0]++
	return utf8.RuneCountInString(string(b)), digits.MatchString(string(page[:n])), small[0]
}

func main() {
	show(overwrittenLater([]byte("a1")))
	show(computedKey(func() []byte { return []byte(" a1") }))
	shared([]byte("ab"))
	show(noCheaper([]byte("é1")))
	twins("a1", "na", []byte("a1"), []byte("1"))
	free("a1", []byte("a1"))
	writers(bufio.NewWriter(os.Stdout), "s", []byte("bb"))
	roundTrips(" a ", []byte("é\xff "), nil)
	show(keys([]byte("a1")), intern([]byte("new")), hidden([]byte("a1")))
	keysThatNeedTheCopy([]byte("a1"))
	runes("é\xffz", "\xffé")
}
