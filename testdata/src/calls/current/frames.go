package main

import (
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
		text = append(text, strconv.Itoa(i)...) // want `unless the slice usually fits the 32 bytes of stack`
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
