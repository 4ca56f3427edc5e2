package main

import "fmt"

func init() {
	fmt.Println(shifted(30))
	fmt.Println(sentence("name", 1, 2), noted(3))
}

func shifted(n uint) (string, string) {
	char := fmt.Sprintf("%c", 'a'<<(n-30)) // want `string\(rune\(`
	return char, fmt.Sprintf("%d", 'a'<<n) // want `int\(rune\(`
}

func sentence(name string, number, parts int) string {
	return fmt.Sprintf("the record with the number %d and the name %q has %d inner parts, or so", number, name, parts) // want `format/sprintf`
}

func noted(n int) string {
	text := fmt.Sprintf( // want `Itoa`
		"n=%d",
		n,
	)
	return text
}
