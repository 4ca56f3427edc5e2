package main

import "unsafe"

func overwrittenRunes(b []byte) (sum rune) {
	s := unsafe.String(unsafe.SliceData(b), len(b))
	for _, r := range []rune(s) { // want `unless the loop overwrites the bytes of the string`
		sum += r
		clear(b)
	}
	return sum
}
