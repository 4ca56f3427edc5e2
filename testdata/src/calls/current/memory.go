package main

import (
	"bytes"
	"sort"
)

func lastPartKept(b []byte) []byte {
	var last []byte
	for _, part := range bytes.Split(b, []byte(",")) { // want `unless the last part is appended to`
		last = part
	}
	return last
}

func localKeys(s []string) {
	sort.Slice(s, func(i, j int) bool { // want `slices.SortFunc`
		x, y := s[i]+"/", s[j]+"/"
		return x < y
	})
}
