package main

import (
	"fmt"
	"testing"
)

func init() {
	fmt.Println(shifted(30))
	fmt.Println(sentence("name", 1, 2), noted(3))
}

func shifted(n uint) (string, string) {
	char := fmt.Sprintf("%c", 'a'<<(n-30)) // want `use string\(utf8\.AppendRune\(make\(\[\]byte, 0, 4\), rune\('a'<<\(n-30\)\)\)\)`
	return char, fmt.Sprintf("%d", 'a'<<n) // want `int\(rune\(`
}

func sentence(name string, number, parts int) string {
	return fmt.Sprintf("the record with the number %d and the name %s has %d inner parts, or so", number, name, parts) // want `format/sprintf`
}

func noted(n int) string {
	text := fmt.Sprintf( // want `use "n=" \+ string\(strconv\.AppendInt`
		"n=%d",
		n,
	)
	return text
}

var (
	sink    string
	address = [4]byte{192, 168, 100, 200}
)

// Boxing is free below 256, and so is a string of one byte.
func init() {
	a, b, n, r := address[0], address[1], address[3], rune(address[2])
	fmt.Println(testing.AllocsPerRun(1, func() {
		sink = fmt.Sprintf("%d.%d", a, b) // want `use concatenation and strconv`
		sink = fmt.Sprintf("id%d", n)     // want `AppendInt`
		sink = fmt.Sprintf("%c", r)       // want `AppendRune`
	}) <= 2)
}

func copies(param string, names []string, ids []int, i int) []string {
	return []string{
		fmt.Sprintf("%s", param),               // want `unless the result must be a copy`
		fmt.Sprintf("%s%s", param, names[0]),   // want `unless a later call changes names\[0\] or the result must be a copy`
		fmt.Sprintf("%s:%d", names[i], ids[i]), // want `panic`
		fmt.Sprintf("%s=%q", param, "val"),     // want `use param \+ "=\\"val\\""`
	}
}

func vetted() {
	fmt.Println(fmt.Sprintf("100%%d")) // want `unless a constant is an error here`
}

type mismatch struct{ got, want any }

func (m mismatch) String() string {
	switch m.got {
	case m.want:
		return "same"
	}
	return "other"
}

func init() { fmt.Println(fmt.Sprintf("x%v", mismatch{[]int{}, []int{}})) }
