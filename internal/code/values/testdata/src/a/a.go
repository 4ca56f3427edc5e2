package a

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"
)

func origin(any)     {}
func unchanging(any) {}
func invariant(any)  {}
func onlyType(any)   {}
func uses() string   { return changed }

var fixed, changed = "a", "b"

func change() { changed = "c" }

func origins[T any](s string, flag bool, xs []T) {
	x := strings.ToLower(s)
	y := x
	origin(y) // want `^strings.ToLower\(s\)$`
	if flag {
		y = s + "!"
		origin(y) // want `^s \+ "!"$`
	}
	origin(y) // want `^y$`
	origins(s, flag, slices.Clone(xs))
}

func constants(s string) {
	pattern := "a"
	whole := "^" + pattern + fixed
	unchanging(strings.ToUpper(whole)) // want "true"
	unchanging(changed)                // want "false"
	unchanging(time.Now())             // want "false"
	pattern = s
	unchanging(pattern) // want "false"
}

type point struct {
	name string
	tags []string
}

func (p *point) label() string  { return fmt.Sprintf("%s.%s", fixed, p.name) }
func (p *point) first() string  { return p.tags[0] }
func (p *point) global() string { return p.name + changed }
func (p *point) bump() string   { p.name += "+"; return p.name }

func loops(names []string, prefix string, b []byte, p *point, seq iter.Seq[int]) {
	for _, name := range names {
		dir := prefix + "/"
		invariant(strings.ToLower(dir)) // want "true"
		invariant(dir + name)           // want "false"
		invariant(p.label())            // want "true"
		invariant(p.first())            // want "false"
		invariant(p.global())           // want "false"
		invariant(string(b))            // want "false"
		b[0]++
	}
	for range names {
		invariant(p.bump())  // want "false"
		invariant(p.label()) // want "false"
	}
	for range seq {
		invariant(prefix + "/") // want "true"
		invariant(p.label())    // want "false"
	}
}

func used(flag bool) (result string, err error) {
	measured := uses() // want `2 complete=true len=true failure=false`
	if len(measured) > 1 && len(measured) < 3 {
		message := uses() // want `1 complete=true len=false failure=true`
		if flag {
			return "", errors.New(message)
		}
	}
	merged := uses() // want `0 complete=false`
	if flag {
		merged = ""
	}
	captured := uses() // want `complete=false`
	func() { println(captured, merged) }()
	result = uses() // want `complete=false`
	return
}

type shape interface{ area() int }
type square struct{}
type circle struct{}

func (square) area() int  { return 1 }
func (*circle) area() int { return 2 }

type holder struct{ one, two, Open shape }

func newShape() shape { return square{} }

func types(other shape, flag bool) {
	h := holder{newShape(), square{}, square{}}
	h.two = new(circle)
	onlyType(h.one)  // want `\[square\]`
	onlyType(h.two)  // want `\[\]`
	onlyType(h.Open) // want `\[\]`
	onlyType(other)  // want `\[\]`
	s := h.two
	s = new(circle)
	onlyType(s) // want `\[\*circle\]`
	if flag {
		s = h.one
	}
	onlyType(s) // want `\[\]`
	callee(h.one)
}

func callee(s shape) { onlyType(s) } // want `\[square\]`

func converted(flag bool) any {
	var held any = uses() // want `complete=false`
	if flag {
		held = nil
	}
	return held
}

func zones(names []string, seconds int64) {
	for range names {
		time.Local = time.UTC
		invariant(time.Unix(seconds, 0).String()) // want "false"
	}
}
