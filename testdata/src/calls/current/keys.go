package main

import (
	"sort"
	"strings"
	"time"
)

func byText(waits []time.Duration) {
	sort.Slice(waits, func(i, j int) bool { return waits[i].String() < waits[j].String() }) // want `unless its keys are strings on the stack`
}

type doc struct{ isHTML bool }

func newDoc(name string) *doc { return &doc{isHTML(name)} }

// Once this is small enough to be inlined, newDoc no longer is.
func isHTML(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), ".html") // want `its caller must stay small enough`
}
