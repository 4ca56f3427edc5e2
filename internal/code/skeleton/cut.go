package skeleton

import (
	"bytes"
	"fmt"
	"slices"
	"sort"
)

// shifts say where a text that was cut goes on in its source, after each part that was left out.
type shifts []shift

type shift struct{ text, source int32 }

// source returns where a byte of the text is in the source.
func (all shifts) source(at int) int {
	s := all[sort.Search(len(all), func(i int) bool { return int(all[i].text) > at })-1]
	return at + int(s.source-s.text)
}

type byteSet [256]bool

func setOf(members string) (set byteSet) {
	for _, b := range []byte(members) {
		set[b] = true
	}
	return set
}

var (
	outsideBraces = setOf("{}[]/\"'`")
	insideBraces  = setOf("{}/\"'`")
)

// next returns the offset of the first member from start on, or the length of source.
func (set *byteSet) next(source []byte, start int) int {
	for i, b := range source[start:] {
		if set[b] {
			return start + i
		}
	}
	return len(source)
}

// Of returns a Go file without its function bodies, the elements of its composite literals and the
// comments after its package clause. What is left declares the same objects with the same types.
func Of(source []byte) []byte {
	text, _ := cut(source)
	return text
}

// cut knows nothing of Go but its brackets, comments and quotes, so it is far faster than a parser.
func cut(source []byte) ([]byte, shifts) {
	text, moved := make([]byte, 0, len(source)/6), shifts{{}}
	copied := 0
	keep := func(to int) { text, copied = append(text, source[copied:to]...), to }
	replace := func(from, to int, with string) {
		keep(from)
		text, copied = append(text, with...), to
		moved = append(moved, shift{int32(len(text)), int32(to)})
	}
	follows := func(at int, word string) bool {
		keep(at)
		return bytes.HasSuffix(bytes.TrimRight(text, space), []byte(word))
	}
	var braces, brackets int // that are open and belong to a type
	dots := -1               // where the text has the length of the next literal, if its type is [...]T
	for at := outsideBraces.next(source, headerEnd(source)); at < len(source); {
		end := tokenEnd(source, at)
		switch source[at] {
		case '[':
			brackets++
		case ']':
			if brackets--; braces+brackets == 0 && follows(at, "...") {
				dots = bytes.LastIndex(text, []byte("..."))
			}
		case '}':
			braces = max(braces-1, 0)
		case '{':
			if braces+brackets > 0 || follows(at, "struct") || follows(at, "interface") {
				braces++
				break
			}
			closing := closingBrace(source, end)
			if dots >= 0 {
				length, keyed := countElements(source[end:closing])
				if keyed {
					dots = -1
					break // keep the keys, and go on inside
				}
				text, dots = slices.Replace(text, dots, dots+len("..."), fmt.Appendf(nil, "%3d", length)...), -1
			}
			replace(end, closing, "")
			end = min(closing+1, len(source))
		case '/':
			switch comment := source[at:end]; {
			case len(comment) == 1: // a division
			case bytes.IndexByte(comment, '\n') >= 0:
				replace(at, end, "\n")
			default:
				replace(at, end, " ")
			}
		}
		at = outsideBraces.next(source, end)
	}
	keep(len(source))
	return text, moved
}

const (
	space         = " \t\r\n"
	byteOrderMark = "\uFEFF"
)

// headerEnd returns the offset of the package clause.
func headerEnd(source []byte) int {
	for rest := source; ; rest = rest[tokenEnd(rest, 0):] {
		if rest = bytes.TrimLeft(rest, space+byteOrderMark); len(rest) == 0 || rest[0] != '/' {
			return len(source) - len(rest)
		}
	}
}

// closingBrace returns the offset of the brace that ends a block, or the length of source.
func closingBrace(source []byte, at int) int {
	for depth := 1; ; at = tokenEnd(source, at) {
		if at = insideBraces.next(source, at); at == len(source) {
			return at
		}
		switch source[at] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return at
			}
		}
	}
}

// countElements counts those of a composite literal, unless one has a key.
func countElements(list []byte) (count int, keyed bool) {
	depth, begun := 0, false
	for at := 0; at < len(list); {
		b, end := list[at], at+1
		if insideBraces[b] {
			end = tokenEnd(list, at)
		}
		switch isComment := b == '/' && end > at+1; {
		case b <= ' ' || isComment:
		case depth == 0 && b == ':':
			return 0, true
		case depth == 0 && b == ',':
			begun = false
		case !begun:
			count, begun = count+1, true
		}
		switch b {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			depth--
		}
		at = end
	}
	return count, false
}

// tokenEnd returns the end of the comment or quoted literal that starts at an offset, or else of the
// byte there.
func tokenEnd(source []byte, at int) int {
	find := func(from int, text string) int {
		if i := bytes.Index(source[from:], []byte(text)); i >= 0 {
			return from + i
		}
		return len(source)
	}
	end := at + 1
	switch first := source[at]; {
	case first == '`':
		end = find(end, "`") + 1
	case first == '"', first == '\'':
		for ; end < len(source) && source[end] != first; end++ {
			if source[end] == '\\' {
				end++
			}
		}
		end++
	case first != '/', end == len(source):
	case source[end] == '/':
		end = find(end, "\n")
	case source[end] == '*':
		end = find(end+1, "*/") + 2
	}
	return min(end, len(source))
}
