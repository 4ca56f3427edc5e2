package main

import "fmt"

// The fixes would take addresses, and the closures could then no longer hold copies.

func capturedString(parts []string) func() string {
	s := ""
	for _, part := range parts {
		s += part // want `all of s is copied`
	}
	return func() string { return s }
}

func capturedArray(sum [4]byte) (string, func() byte) {
	return fmt.Sprintf("bad %x", sum), func() byte { return sum[0] } // want `call \(format`
}

func pastItsLength(s string) int {
	b := fmt.Appendf(nil, "k:%s", s) // want `unless the result needs spare capacity`
	return len(b[:len(b)+1])
}
