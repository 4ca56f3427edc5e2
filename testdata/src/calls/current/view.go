package main

import (
	"strings"
	"unsafe"
)

func overwrittenParts(b []byte) (n int) {
	s := unsafe.String(unsafe.SliceData(b), len(b))
	pair := strings.Split(s, "=")                // want `unless the bytes change before the parts are counted`
	for _, part := range strings.Split(s, ",") { // want `unless the loop overwrites the bytes of the string`
		n += len(part)
		clear(b)
	}
	if len(pair) == 2 {
		n += len(pair[1])
	}
	return n
}

// A loop of Cut would take each part for the separator.
func shadowedSeparator(s string) (n int) {
	const sep = ","
	for i, sep := range strings.Split(s, sep) { // want `calls/split`
		n += i * len(sep)
	}
	return n
}
