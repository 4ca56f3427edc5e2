package main

import "fmt"

// A caller that inlines this may keep the box on its stack.
func boxedResult(name string, id int) any {
	return fmt.Sprintf("%s:%d", name, id) // want `must stay small enough to be inlined`
}

func localConstructor(n int) int {
	type label struct{ text string }
	newLabel := func(k int) *label {
		return &label{fmt.Sprintf("%d-%d", k, k)} // want `must stay small enough to be inlined`
	}
	return len(newLabel(n).text) + len(newLabel(n+1).text)
}
