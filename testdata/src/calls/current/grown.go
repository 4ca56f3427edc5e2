package main

import "strings"

func push(lengths []int, n int) []int { return append(lengths, n) }

// In the body of a range over a function, these slices would not start on the stack.
func grownIndirectly(s string) int {
	var result struct{ lengths []int }
	for range strings.Split(s, ",") {
		result.lengths = append(result.lengths, len(s))
	}
	var lengths []int
	for range strings.Split(s, ",") {
		lengths = push(lengths, len(s))
	}
	return len(result.lengths) + len(lengths)
}

// A return statement in the body would assign the result from a closure.
func grownAfterwards(s string, xs []int) (out []int) {
	for range strings.Split(s, ",") {
		if len(xs) == 0 {
			return nil
		}
	}
	for _, x := range xs {
		out = append(out, x)
	}
	return out
}

// In a closure, h would be in memory for each byte.
func hashLines(text string) (h uint32) {
	for _, line := range strings.Split(text, "\n") { // want `take one part at a time with strings.Cut`
		for i := range len(line) {
			h = h*33 + uint32(line[i])
		}
	}
	return h
}

// The closure that is returned could no longer hold a copy of last.
func lastOf(text string) func() string {
	var last string
	for _, part := range strings.Split(text, ",") { // want `take one part at a time with strings.Cut`
		last = part
	}
	return func() string { return last }
}
