// Package room is checked with -prealloc.room=128.
package room

import (
	"errors"
	"fmt"
	"strings"
)

//go:noinline
func Steps(n int) []string {
	var all []string
	for ; n > 1; n /= 2 {
		if n%2 == 0 {
			all = append(all, "half") // want `give it a capacity of 8`
		} else {
			all = append(all, "odd")
		}
	}
	return all
}

// With two exits no element starts on the stack.
//
//go:noinline
func Words(next func() (string, error)) (words []string, failure error) {
	for {
		word, err := next()
		if err != nil {
			return words, err
		} else if word == "" {
			break
		}
		words = append(words, word) // want `give it a capacity of 8`
	}
	return
}

type Call struct{ Args []string }

//go:noinline
func parseCall(next func() string) (*Call, error) {
	var args []string
	for word := next(); word != ")"; word = next() {
		if word == "" {
			return nil, errors.New("no )")
		}
		args = append(args, word) // want `give it a capacity of 8`
	}
	return &Call{Args: args}, nil
}

// The first few stay on the stack unless they are returned.
//
//go:noinline
func seldomReturned(n int, wanted bool) []string {
	var all []string
	for ; n > 1; n /= 2 {
		all = append(all, "") // want `reserve its usual length`
	}
	if !wanted {
		return nil
	}
	return all
}

// Or if it fails.
//
//go:noinline
func failing(next func() (string, error)) ([]string, error) {
	var words []string
	for {
		word, err := next()
		if err != nil {
			return nil, err
		} else if word == "" {
			return words, nil
		}
		words = append(words, word) // want `reserve its usual length`
	}
}

// Whether three elements get a capacity of 3 or 4 depends on the build.
//
//go:noinline
func numbers(n int) []int {
	var all []int
	for ; n > 1; n /= 2 {
		all = append(all, n) // want `reserve its usual length`
	}
	return all
}

// The caller may get the slice as it is at a panic.
//
//go:noinline
func recovered(next func() string) (words []string) {
	defer func() { recover() }()
	for word := next(); word != ""; word = next() {
		words = append(words, word) // want `reserve its usual length`
	}
	return words
}

// Other code may copy a field at any time, and append to the copy.
func (c *Call) add(arg string) {
	c.Args = append(c.Args, arg) // want `give it its usual capacity`
}

// It may add nothing, or more than a step.
//
//go:noinline
func flattened(next func() []string) []string {
	var all []string
	for part := next(); part != nil; part = next() {
		all = append(all, part...) // want `reserve its usual length`
	}
	return all
}

func digits(s string) string {
	var b strings.Builder
	for _, r := range s {
		if r > '9' {
			break
		}
		b.WriteRune(r) // want `give it a capacity of 128`
	}
	return b.String()
}

// The steps depend on the lengths.
func list(items []fmt.Stringer) string {
	var b strings.Builder
	for _, item := range items {
		b.WriteString(item.String()) // want `first call b.Grow`
		b.WriteString(", ")
	}
	return b.String()
}

// A reservation before each append would bury the function.
func manyAppends(next func() string) []string {
	var words []string
	for w := next(); w != ""; w = next() {
		switch len(w) {
		case 1:
			words = append(words, "a") // want `reserve its usual length`
		case 2:
			words = append(words, "b")
		case 3:
			words = append(words, "c")
		case 4:
			words = append(words, "d")
		default:
			words = append(words, w)
		}
	}
	defer next()
	return words
}
