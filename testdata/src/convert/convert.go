// The output of this program must be the same after the fixes.
package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"
)

type name string

var (
	digits = regexp.MustCompile(`\d+`)
	counts = map[string]int{"a1": 1}
)

func show(values ...any) { fmt.Printf("%#v\n", values) }

func twins(s string, n name, b, c []byte) {
	show(strings.Contains(string(b), "1"))       // want `^string\(b\) makes a copy on every call; use bytes.Contains\(b, \[\]byte\("1"\)\) \(convert/twin\)$`
	show(strings.Index(string(b), string(c)))    // want `bytes.Index\(b, c\)`
	show(strings.HasPrefix(string(b), s))        // want `bytes.HasPrefix`
	show(bytes.Contains([]byte(n), []byte("a"))) // want `strings.Contains\(string\(n\), "a"\)`
	show(utf8.ValidString(string(b)))            // want `utf8.Valid`
	show(digits.Match([]byte(s)))                // want `allocates a copy .* digits.MatchString\(s\)`
	show(digits.FindStringIndex(string(b)))      // want `FindIndex`
	show(append(c[:0:0], string(b)...))          // want `b...`
	show(string(b)[1])                           // want `b\[1\]`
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
	buf.WriteString(string(b)) // want `buf.Write\(b\)`
	head := buf.Next(1)
	buf.WriteString(string(head))
	defer os.Stdout.WriteString(string(b))
	os.Stdout.WriteString(string(b))       // want `os.Stdout.Write\(b\)`
	w.Write([]byte(s))                     // want `w.WriteString\(s\)`
	io.Copy(w, bytes.NewReader([]byte(s))) // want `strings.NewReader\(s\)`
	show(bytes.NewReader([]byte(s)).Len(), w.Flush())
	b[0]++
}

var kept string

func roundTrips(s string, b, empty []byte) {
	show(string(bytes.TrimSpace([]byte(s))))     // want `strings.TrimSpace\(s\) \(convert/roundtrip\)`
	show([]byte(strings.ToUpper(string(b))))     // want `bytes.ToUpper\(b\)`
	show([]byte(strings.ToLower(string(empty)))) // want `bytes.ToLower`
	show([]byte(string(empty)))                  // want `append`
	show([]byte(strings.TrimSpace(string(b))))   // want `unless the result must be a copy`
	show(strings.Count(string([]byte(s)), "a"))  // want `use s `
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
	for _, r := range []rune(n) { // want `range over n itself`
		show(r)
	}
	for i, r := range []rune(s) {
		show(i, r)
	}
	all := []rune(s) // want `utf8.RuneCountInString\(s\)`
	show(len(all))
	show([]rune(s)[0]) // want `DecodeRuneInString`
}

func main() {
	twins("a1", "na", []byte("a1"), []byte("1"))
	free("a1", []byte("a1"))
	writers(bufio.NewWriter(os.Stdout), "s", []byte("bb"))
	roundTrips(" a ", []byte("é\xff "), nil)
	show(keys([]byte("a1")), intern([]byte("new")), hidden([]byte("a1")))
	keysThatNeedTheCopy([]byte("a1"))
	runes("é\xffz", "\xffé")
}
