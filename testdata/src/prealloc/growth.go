package prealloc

import "strings"

type journal struct {
	grown, made, reused, probed []int
	text, roomy                 strings.Builder
	lent                        *strings.Builder
}

func newJournal() *journal {
	j := &journal{made: make([]int, 0, 64)}
	j.roomy.Grow(64)
	return j
}

func (j *journal) reset() { j.reused = j.reused[:0] }

func (j *journal) add(n int) int {
	j.grown = append(j.grown, n) // want `append may reallocate j.grown.*where its owner is created`
	j.grown = append(j.grown, -n)
	j.made = append(j.made, n)
	j.reused = append(j.reused, n)
	j.probed = append(j.probed, n)
	return cap(j.probed)
}

func (j *journal) write(s string) {
	j.text.WriteString(s) // want `a write may reallocate j.text.*call Grow where its owner is created`
	j.text.WriteByte('\n')
	j.roomy.WriteString(s)
	j.lent.WriteString(s)
}

func optionalParts(a, b string) []string {
	var parts []string
	if a != "" {
		parts = append(parts, "-a", a, a) // want `create it with its usual capacity`
	}
	if b != "" {
		parts = append(parts, "-b", b)
	}
	return parts
}

func eitherPart(a, b string) []string {
	var parts []string
	if a != "" {
		parts = append(parts, "-a", a, a)
	} else {
		parts = append(parts, "-b", b, b)
	}
	return parts
}

func callersRoom(dst []string, a string) []string {
	dst = append(dst, a, a, a)
	dst = append(dst, a, a, a)
	return dst
}
