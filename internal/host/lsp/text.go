package lsp

import (
	"sort"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/perflint/perflint/internal/findings/finding"
)

// An encoding is the unit in which positions count characters.
type encoding string

const (
	utf8Units  encoding = "utf-8"
	utf16Units encoding = "utf-16"
	utf32Units encoding = "utf-32"
)

func (e encoding) known() bool { return e == utf8Units || e == utf16Units || e == utf32Units }

// first returns the length of s's first rune, in bytes and in e's units.
func (e encoding) first(s string) (bytes, units int) {
	r, size := utf8.DecodeRuneInString(s)
	switch e {
	case utf8Units:
		return size, size
	case utf32Units:
		return size, 1
	}
	return size, utf16.RuneLen(r)
}

// A text converts between byte offsets and positions. As in Go and gopls, only \n ends a line.
type text struct {
	content  string
	starts   []int // of lines
	encoding encoding
}

func newText(content string, e encoding) *text {
	starts := make([]int, 1, strings.Count(content, "\n")+1)
	for line := range strings.Lines(content) {
		if strings.HasSuffix(line, "\n") {
			starts = append(starts, starts[len(starts)-1]+len(line))
		}
	}
	return &text{content, starts, e}
}

// line returns line n without its ending.
func (t *text) line(n int) string {
	line, _, _ := strings.Cut(t.content[t.starts[n]:], "\n")
	return strings.TrimSuffix(line, "\r")
}

// newline returns the line ending that the text uses.
func (t *text) newline() string {
	if len(t.starts) > 1 && strings.HasSuffix(t.content[:t.starts[1]], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// offset clamps p to its line and to the text, as the protocol asks.
func (t *text) offset(p position) int {
	if p.Line >= len(t.starts) {
		return len(t.content)
	}
	n := max(p.Line, 0)
	line, column := t.line(n), 0
	for left := p.Character; left > 0 && column < len(line); {
		bytes, units := t.encoding.first(line[column:])
		column, left = column+bytes, left-units
	}
	return t.starts[n] + column
}

func (t *text) position(offset int) position {
	p := position{Line: sort.SearchInts(t.starts, offset+1) - 1}
	for rest := t.content[t.starts[p.Line]:offset]; rest != ""; {
		bytes, units := t.encoding.first(rest)
		rest, p.Character = rest[bytes:], p.Character+units
	}
	return p
}

func (t *text) span(start, end int) span { return span{t.position(start), t.position(end)} }

// locate converts a finding's span. It fails for one that lies outside the text.
func (t *text) locate(s finding.Span) (span, bool) {
	if s.Start.Line < 1 || s.End.Line < s.Start.Line || s.End.Line > len(t.starts) {
		return span{}, false
	}
	offset := func(p finding.Position) int {
		return t.starts[p.Line-1] + min(max(p.Column-1, 0), len(t.line(p.Line-1)))
	}
	return t.span(offset(s.Start), offset(s.End)), true
}

// common returns the lengths of a prefix and a suffix that a and b share and that do not overlap.
// Whole lines come first: a line added above one that starts alike must not look like an edit in it.
func common(a, b string) (prefix, suffix int) {
	prefix = strings.LastIndexByte(a[:sharedPrefix(a, b)], '\n') + 1
	suffix = sharedSuffix(a[prefix:], b[prefix:])
	startsLine := func(s string) bool { at := len(s) - suffix; return at == prefix || s[at-1] == '\n' }
	for suffix > 0 && !(startsLine(a) && startsLine(b)) {
		suffix--
	}
	a, b = a[prefix:len(a)-suffix], b[prefix:len(b)-suffix]
	inner := sharedPrefix(a, b)
	return prefix + inner, suffix + sharedSuffix(a[inner:], b[inner:])
}

func sharedPrefix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	for n > 0 && n < len(a) && !utf8.RuneStart(a[n]) {
		n--
	}
	return n
}

func sharedSuffix(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	for n > 0 && !utf8.RuneStart(a[len(a)-n]) {
		n--
	}
	return n
}
