package main

import (
	"bytes"
	"sort"
	"strings"
	"time"
)

func labeledSelect(c chan int) {
	for range 3 {
	again:
		select {
		case <-c:
			goto again
		case <-time.After(time.Second): // want `time.After allocates`
		}
	}
}

type joined struct{ a, b string }

func builtKeys(s []joined) {
	sort.Slice(s, func(i, j int) bool { return s[i].a+s[i].b < s[j].a+s[j].b }) // want `sort.Slice`
}

func extendedPart(b []byte) string {
	kv := bytes.SplitN(b, []byte("="), 2) // want `unless a part is appended to or extended`
	if len(kv) == 2 {
		return string(kv[0][:2])
	}
	return ""
}

func sharedRoom(s string) ([]string, []string) {
	var out []string
	for p := range strings.SplitSeq(s, "l") {
		out = append(out, p) // want `nothing is appended afterwards`
	}
	return append(out, "x"), append(out, "y")
}
