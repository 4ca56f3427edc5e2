package main

import "fmt"

// A caller that inlines this may keep the box on its stack.
func boxedResult(name string, id int) any {
	return fmt.Sprintf("%s:%d", name, id) // want `must stay small enough to be inlined`
}
