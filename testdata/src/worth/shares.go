package worth

import (
	"fmt"
	"strings"
)

type histogram []int

func (h histogram) String() (s string) {
	for i, n := range h {
		s += fmt.Sprintf("%3d: %d\n", i, n) // formatting costs more than copying
	}
	return s
}

type route []string

func (r route) String() (s string) {
	for _, part := range r {
		s += part // want `format/concat`
	}
	return s
}

type table [64]int

//go:noinline
func corner(t table) int { return t[0] + t[63] } // want `copies/param`

//go:noinline
func tableSum(t table) (sum int) { // reading all of it costs more than copying it
	for i := range t {
		sum += t[i]
	}
	return sum
}

var keepWord func(*string)

//go:noinline
func register(word string) { keepWord(&word) } // want `escape/variable`

//go:noinline
func normalize(word string) { // one allocation is little beside ten calls that build strings
	word = strings.ToLower(strings.TrimSpace(strings.ToValidUTF8(strings.ReplaceAll(word, "_", "-"), "")))
	word = strings.Repeat(strings.TrimPrefix(strings.TrimSuffix(word, "-"), "-"), 2)
	word = strings.TrimLeft(strings.TrimRight(strings.Clone(word), "."), ".")
	keepWord(&word)
}

func Callees(tables []table, words []string) (sum int) {
	for i := range tables {
		sum += corner(tables[i]) + tableSum(tables[i])
		register(words[i])
		normalize(words[i])
	}
	return sum
}

type byteSource interface{ ReadByte() (byte, error) }

// The loop is over after a byte or two, and only the build could change it.
func Varint(r byteSource) (n int) {
	for {
		b, _ := r.ReadByte()
		if n = n<<7 | int(b&0x7f); b < 0x80 {
			return n
		}
	}
}

// Each branch of a long parser collects a short token.
func Tokens(parts []string, values []any) (name, quoted string, depth, count int) {
	for i, part := range parts {
		values[i] = part
		switch part {
		case "(":
			depth++
		case ")":
			depth--
		case ",":
			count++
		case ";":
			depth, count = 0, 0
		case "'":
			quoted += part
		case "":
			continue
		default:
			name += part
		}
	}
	return name, quoted, depth, count
}
