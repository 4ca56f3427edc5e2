package main

import "fmt"

// These fixes would cost more. The first two take addresses, so that a closure could no longer hold a copy.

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

func nestedSum(words []string) (s string) {
	for _, w := range words {
		s += (w + " is a part") // want `all of s is copied`
	}
	return s
}

func recursive(x float64, n int) string {
	if n > 0 {
		return recursive(x, n-1)
	}
	return fmt.Sprintf("%.2f!", x) // want `unless the recursion is deep`
}
