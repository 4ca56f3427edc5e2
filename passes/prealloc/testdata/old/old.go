// Package old has neither package slices nor max.
package old

func negated(xs []int) []int {
	var out []int
	for _, x := range xs {
		out = append(out, -x) // want `if len\(xs\) > 0`
	}
	return out
}

func upTo(n int) []int {
	out := []int{}
	for i := 0; i < n; i++ {
		out = append(out, i) // want `if n > 0`
	}
	return out
}

func constantCount() ([]int, []int) {
	var a, b []int
	for i := 0; i < 500; i++ {
		a = append(a, i)  // want `first do [ab] = make`
		b = append(b, -i) // want `first do [ab] = make`
	}
	return a, b
}
