package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"log"
	"runtime"
	"sort"
	"strconv"
	"strings"
	"sync"
)

func callerLine() int {
	_, _, line, _ := runtime.Caller(2)
	return line
}

// The body of a loop over an iterator is a function, which its callees would count.
func framed(l *log.Logger, s string, visit func(string)) (n int) {
	for _, word := range strings.Fields(s) { // want `FieldsSeq, unless a callee counts its callers`
		l.Output(2, word)
	}
	for _, word := range strings.Fields(s) { // want `FieldsSeq, unless a callee counts its callers`
		n += len(word) + callerLine()
	}
	for _, word := range strings.Fields(s) { // want `FieldsSeq, unless a callee counts its callers`
		visit(word)
	}
	return n
}

// An interface would take the caller's array to the heap.
func sign(dst []byte, h hash.Hash) []byte {
	return append(dst, h.Sum(nil)...) // want `unless the slice is often on a stack`
}

func bracketed(n int) (text []byte) {
	for i := range n {
		text = append(text, '[')
		text = append(text, strconv.Itoa(i)...) // want `or the slice usually fits the 32 bytes of stack`
	}
	return text
}

type counter struct {
	sync.Mutex
	name string
}

func sortLocks(all []counter) {
	sort.Slice(all, func(i, j int) bool { return all[i].name < all[j].name })
}

// Both tests would become !found, which go vet reports.
func twice(s string) string {
	pair := strings.SplitN(s, ",", 2) // want `for two parts`
	if len(pair) < 2 || len(pair) != 2 {
		return ""
	}
	return pair[1]
}

func firstThree(parts []string) string { return strings.Join(parts[:3], ".") }
func firstFour(b []byte) string        { return string(b[:4]) }

// Short input panics in each of these, and would not with more capacity.
func resliced(s string, b []byte, n int64) {
	parts := strings.Split(s, ",") // want `not kept`
	show(firstThree(parts))
	show(firstFour(bytes.Split(b, []byte(","))[0]))      // want `use bytes.Cut, unless`
	show(string(bytes.Split(b, []byte("="))[0][1:][:3])) // want `use bytes.Cut, unless`
	for _, line := range bytes.Split(b, []byte("\n")) {  // want `bytes.SplitSeq, unless`
		s = firstFour(line)
	}
	show(firstFour(strconv.AppendInt(nil, n, 10)))
	h := sha256.New224()
	h.Write(b)
	show(hex.EncodeToString(h.Sum(nil)[:32])) // want `if nothing slices the digest beyond its length`
}
