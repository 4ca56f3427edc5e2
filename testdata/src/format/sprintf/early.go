package main

import "fmt"

type earlyLevel int

// A direct call of String would have earlyNames initialized first.
var earlyDefault = fmt.Sprintf("level=%v", earlyLevel(1))

var earlyNames = map[earlyLevel]string{1: "info"}

func (l earlyLevel) String() string { return earlyNames[l] }

//go:nosplit
func fixedStack(n int) string {
	return fmt.Sprintf("%d", n) // want `unless its stack must stay within the limit of go:nosplit`
}
