// Package room is checked with -prealloc.room=128. Each case has elements of its own.
package room

import "strings"

type token struct{ text string }

type lexer struct{ tokens []token }

func (l *lexer) emit(t token) {
	l.tokens = append(l.tokens, t) // want `give it a capacity of 8`
}

//go:noinline
func (l *lexer) scan() token { return token{} }

// The call may look at the slice, so it runs before the reservation.
//
//go:noinline
func (l *lexer) next() {
	l.tokens = append(l.tokens, l.scan()) // want `give it a capacity of 8`
	l.tokens = append(l.tokens, token{})
}

func (l *lexer) all() []token { return l.tokens }

type step int

//go:noinline
func steps(n int) []step {
	var all []step
	for ; n > 1; n /= 2 {
		if n%2 == 0 {
			all = append(all, 0) // want `give it a capacity of 16`
		} else {
			all = append(all, 1)
		}
	}
	return all
}

// The first few stay on the stack unless they are returned.
//
//go:noinline
func seldomReturned(n int, wanted bool) []int16 {
	var all []int16
	for ; n > 1; n /= 2 {
		all = append(all, 0) // want `reserve its usual length`
	}
	if !wanted {
		return nil
	}
	return all
}

type flag string

//go:noinline
func flags(n int) []flag {
	var all []flag
	for ; n > 1; n /= 2 {
		all = append(all, "-v") // want `reserve its usual length`
	}
	return all
}

func forked() (a, b []flag) {
	common := flags(2)
	return append(common, "a"), append(common, "b")
}

type clause string

type query struct{ clauses []clause }

func (q *query) where(c clause) {
	q.clauses = append(q.clauses, c) // want `give it its usual capacity`
}

func (q *query) clone() *query {
	copied := *q
	return &copied
}

type segment string

type path struct{ segments []segment }

func (p path) with(s segment) path {
	p.segments = append(p.segments, s) // want `give it its usual capacity`
	return p
}

type score float64

type board struct{ scores []score }

func (b *board) add(s score) {
	b.scores = append(b.scores, s) // want `give it its usual capacity`
}

func (b *board) snapshot() []score { return b.scores }
func (b *board) clearFirst()       { b.scores[0] = 0 }

type frame uint64

// Nothing else refers to the elements that it overwrites.
type stack struct{ frames []frame }

func (s *stack) push(f frame) {
	s.frames = append(s.frames, f) // want `give it a capacity of 16`
}

func (s *stack) pop() { s.frames = s.frames[:len(s.frames)-1] }

type job uint32

type queue struct{ jobs []job }

func (q *queue) add(j job) {
	q.jobs = append(q.jobs, j) // want `give it its usual capacity`
}

func (q *queue) isFull() bool { return len(q.jobs) == cap(q.jobs) }

type word string

type sentence struct{ words []word }

// It may add nothing, and then the slice stays nil.
func (s *sentence) add(words ...word) {
	s.words = append(s.words, words...) // want `give it its usual capacity`
}

type label string

type series struct{ labels []label }

func (s *series) add(l label) {
	s.labels = append(s.labels, l) // want `give it its usual capacity`
}

func (s *series) child() *series { return &series{s.labels} }

type tag string

type span struct{ tags []tag }

func (s *span) add(t tag) {
	s.tags = append(s.tags, t) // want `give it its usual capacity`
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
