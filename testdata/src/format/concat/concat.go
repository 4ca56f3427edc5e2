// The output of this program must be the same after the fixes.
package main

import (
	"fmt"
	"strings"
	"testing"
)

type html string

func show(values ...any) { fmt.Printf("%#v\n", values) }

func bracketed(words []string) string {
	s := "[" // opening
	for _, w := range words {
		s += w + ";" // want `^all of s is copied to a new string on every iteration; collect the parts in a strings.Builder \(format/concat\)$`
	}
	s += "]"
	show(s)
	return s
}

// Its callers make the result on their stacks.
func inlined(words []string) string {
	s := "["
	for _, w := range words {
		s += w // want `unless the loop seldom adds more than three`
	}
	return s + "]"
}

// So may those of another package.
func Exported(words []string) string {
	s := "["
	for _, w := range words {
		s += w // want `unless the loop seldom adds more than three`
	}
	return s + "]"
}

// A caller that passes a constant boxes it for free.
func Boxes(words []string, code int) (string, bool) {
	s := ""
	for _, w := range words {
		s += w // want `unless the loop seldom adds more than three`
	}
	last = code
	return s, true
}

// A caller that passes a constant has the slice on its stack.
func Counts(words []string, limit int) (string, int) {
	s, seen := "", make([]int, limit)
	for _, w := range words {
		s += w // want `unless the loop seldom adds more than three`
		seen[len(w)]++
	}
	return s, seen[0]
}

var last any

func pointer(s *html, words []html) {
	for _, w := range words {
		*s += w // want `all of \*s`
	}
}

func read(words []string) string {
	var s string
	for _, w := range words {
		if len(s) > 9 {
			return s[1:]
		}
		if s != "" {
			s = s + ", " // want `all of s`
		}
		s += w + "-"
		s += s
	}
	return s
}

func restarted(words []string) string {
	var s string
	for i, w := range words {
		if i%4 == 0 {
			s = w + ":"
		} else {
			s += "," + w // want `all of s`
		}
	}
	return s
}

func switched(value any) string {
	switch s := value.(type) {
	case string:
		for i := range len(s) {
			s += s[i : i+1] // want `all of s`
		}
		return s
	}
	return ""
}

func nested(rows [][]string) string {
	page := ""
	for _, row := range rows {
		line := ""
		for _, cell := range row {
			line += cell // want `all of line`
		}
		page += line // want `all of page`
	}
	return page
}

func namedType(words []html) html {
	out := html("<")
	for _, w := range words {
		out += w + ">" // want `all of out`
	}
	return out
}

func parameter(s string, b int) string {
	// Repeat.
outer:
	for range b {
		for i := range b {
			if i > 1 {
				continue outer
			}
			s += "x" // want `all of s`
		}
	}
	return s
}

func result(words []string) (s string) {
	for _, w := range words {
		s += w // want `all of s`
	}
	return
}

func trimmed(words []string) string {
	s := ""
	for _, w := range words {
		s += w + "," // want `all of s`
	}
	s = s[:len(s)-1]
	return s
}

func bareReturn(words []string) (s string) {
	for _, w := range words {
		if w == "/" {
			return
		}
		s += w // want `all of s`
	}
	return
}

func recovers(words []string) (s string) {
	defer func() { recover() }()
	for i := range len(words) + 1 {
		s += words[i] // want `all of s`
	}
	return s
}

func captured(words []string) string {
	s := ""
	peek := func() int { return len(s) }
	for _, w := range words {
		s += w // want `all of s`
		show(peek())
	}
	return s
}

func jumps(s string, words []string) string {
	for _, w := range words {
		if w == "/" {
			goto done
		}
		s += w // want `all of s`
	}
done:
	return s
}

func endless(s string) string {
	for {
		if s += "x"; len(s) > 3 { // want `all of s`
			return s
		}
	}
}

func shadowing(s string, words []string) string {
	{
		s := s + "!"
		for _, w := range words {
			s += w // want `all of s`
		}
		return s
	}
}

type node struct {
	text string
	next *node
}

func fields(n *node, words []string) {
	for _, w := range words {
		n.text += w // want `all of n.text`
	}
	for m := n; m != nil; m = m.next {
		m.text += "."
	}
	for ; n != nil; n = n.next {
		n.text += "."
		show(n.text)
	}
}

func nothingAccumulates(words []string) {
	var s string
	for i, w := range words {
		line := w
		line += "\n"
		words[i] += "!"
		w += "?"
		s = line
		s += w
		show(s)
	}
	for _, w := range words {
		if w != "" {
			s += w
			break
		}
	}
	for _, w := range words {
		s = w + s
	}
	show(s)
}

func padded(s string, n int) string {
	for len(s) < n {
		s += " " // want `all of s`
	}
	return s
}

var sink string

// No number of parts, and no empty one among them, may take more objects than += does.
func objects(words []string) {
	join := func() {
		s := ""
		for _, w := range words {
			s += w // want `all of s`
		}
		sink = s
	}
	parts := len(strings.Fields(strings.Join(words, " ")))
	show(testing.AllocsPerRun(1, join) <= float64(max(parts-1, 0)))
}

func main() {
	long := strings.Repeat("x", 1000)
	for _, words := range [][]string{nil, {long}, {"", long, ""}, {"ab", long}, {"ab", "cd", long}, {long, long, long}} {
		objects(words)
		objects(append(make([]string, 8), words...)) // past the additions that are plain
	}
	show(padded("a", 2), inlined(nil))
	words := []string{"a", "b", "/", "c", "d", "e", "f", "", "g", long, "h", "i"}
	page := html("<")
	pointer(&page, []html{9: "a", "b", "c"})
	show(page)
	show(bracketed(words), read(words), nested([][]string{words, nil}), namedType([]html{"a", "b"}), parameter("p", 3))
	show(result(words), trimmed(words), bareReturn(words), recovers(words), captured(words), jumps("", words))
	show(restarted(words), switched("ab"), endless(""), shadowing("s", words))
	fields(&node{next: &node{}}, words)
	nothingAccumulates(words)
}

func opaque(seq func(func(string) bool)) string {
	s := ""
	for w := range seq {
		s += w // want `unless the loop seldom adds more than three`
	}
	return s
}
