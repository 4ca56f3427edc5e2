package main

import (
	"fmt"
	"strings"
	"testing"

	"m/dep"
)

type function = func(*int, string) (*int, error)

// A subject is a marked function, and a caller that inlines it if it can.
type subject struct{ itself, caller function }

// main prints the index of each subject that allocates in a call that does not fail.
func main() {
	for i, s := range subjects {
		if allocates(s.itself) || allocates(s.caller) {
			fmt.Println(i)
		}
	}
}

var text = strings.Repeat("a", 40) + "," + strings.Repeat("b", 40)

func allocates(f function) bool {
	for inputs := range 4 {
		dep.Flag, dep.Fail = inputs&1 != 0, inputs&2 != 0
		if p := new(int); succeeds(f, p) && testing.AllocsPerRun(4, func() { f(p, text) }) > 0 {
			return true
		}
	}
	return false
}

func succeeds(f function, p *int) bool {
	defer func() { _ = recover() }()
	_, err := f(p, text)
	return err == nil
}
