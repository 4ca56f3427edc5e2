package main

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The twins that can be slower get advice, or nothing.
func slowerTwins(b []byte, s string, r rune) {
	show(strings.EqualFold(string(b), "get"))     // want `a copy`
	show(strings.EqualFold(string(b), s))         // want `unless the texts are often not ASCII`
	show(strings.LastIndex(string(b), "</body>")) // want `unless the text is long`
	show(strings.ContainsAny(string(b), "<>"))    // want `a copy`
	show(strings.ContainsAny(string(b), "“”"), bytes.ContainsAny([]byte(s), s))
	show(strings.ContainsRune(string(b), 'é')) // want `a copy`
	show(strings.ContainsRune(string(b), utf8.RuneError), strings.ContainsRune(string(b), r))
}

var numeral []byte

func slowerDigits(n int64, base int) {
	numeral = []byte(strconv.FormatInt(n, 10)) // want `unless the number is usually below 100`
	numeral = []byte(strconv.FormatInt(n, base))
	numeral = []byte(strconv.FormatInt(n, 16)) // want `a copy`
}

// With bytes.Contains here, a caller's []byte(text) would be a copy even for the first return.
func isErrorPage(status int, body []byte) bool {
	if status < 400 {
		return false
	}
	return strings.Contains(string(body), "<html") // want `unless the bytes are converted from a string`
}
