package main

import (
	"bytes"
	"unsafe"
)

func overwrittenRunes(b []byte) (sum rune) {
	s := unsafe.String(unsafe.SliceData(b), len(b))
	for _, r := range []rune(s) { // want `unless the string shares a buffer that the loop overwrites`
		sum += r
		clear(b)
	}
	return sum
}

func overwrittenBefore(b []byte) (sum rune) {
	s := unsafe.String(unsafe.SliceData(b), len(b))
	all := []rune(s) // want `unless the string changes meanwhile`
	clear(b)
	for _, r := range all {
		sum += r
	}
	return sum
}

func comparedOnStack(dir, other string) int {
	key := dir + "/"
	return bytes.Compare([]byte(key), []byte(other))
}
