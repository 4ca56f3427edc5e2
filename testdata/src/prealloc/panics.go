package prealloc

import "strings"

func insist(ok bool) {
	if !ok {
		panic("rejected")
	}
}

func checkedCount(n int) []int {
	out := []int{}
	insist(n < 1000)
	for i := range n {
		out = append(out, i) // want `prealloc/slice`
	}
	return out
}

func checkedLength(xs []int) []int {
	out := []int{}
	insist(len(xs) < 1000)
	for _, x := range xs {
		out = append(out, x+1) // want `prealloc/slice`
	}
	return out
}

func quotients(xs []int) []int {
	out := []int{}
	for _, x := range xs {
		for _, y := range xs {
			out = append(out, x/y) // want `min\(len\(xs\)\*len\(xs\), 512\)`
		}
	}
	return out
}

func checkedRows(ok []bool) string {
	var b strings.Builder
	for _, good := range ok {
		b.WriteString("<tr><td></td></tr>") // want `unless a panic often cuts the writes short`
		insist(good)
	}
	return b.String()
}

func uncheckedRows(ok []bool) string {
	var b strings.Builder
	for range ok {
		b.WriteString("<tr><td></td></tr>") // want `first call b.Grow\(18\*len\(ok\)\) \(`
	}
	return b.String()
}
