// Nothing here gets a fix.
package prealloc

func filters(xs []int) (a, b, c, d []int) {
	for _, x := range xs {
		if x > 0 {
			a = append(a, x) // want `unless the loop often adds nothing`
		}
	}
	for _, x := range xs {
		if x > 0 {
			continue
		}
		b = append(b, x) // want `unless the loop often adds nothing`
	}
	for _, x := range xs {
		switch x {
		case 1:
			c = append(c, x) // want `unless the loop often adds nothing`
		case 2:
			c = append(c, -x)
		}
	}
rows:
	for _, x := range xs {
		for _, y := range xs {
			if x < y {
				continue rows
			}
		}
		d = append(d, x) // want `unless the loop often adds nothing`
	}
	return
}

func endsEarly(xs []int) (a, b []int) {
	for _, x := range xs {
		if x == 0 {
			break
		}
		a = append(a, x) // want `reserve its usual length before the first append, if that can be estim`
	}
	for _, x := range xs {
		b = append(b, x) // want `reserve its usual length before the first append, if that can be estim`
		if x == 0 {
			return a, b
		}
	}
	return
}

func unknownCount(xs []int, rows [][]int, n int) (a, b, c, d, e []int) {
	for i := 0; i < n; i++ {
		a = append(a, i) // want `reserve its usual length before the first append, if that can be estim`
		i += i
	}
	for i := 1; i < n; i *= 2 {
		b = append(b, i) // want `reserve its usual length before the first append, if that can be estim`
	}
	for i := 0; i < n; i++ {
		c = append(c, i) // want `reserve its usual length before the first append, if that can be estim`
		n /= 2
	}
	for _, row := range rows {
		for _, x := range row {
			d = append(d, x) // want `reserve its usual length before the first append, if that can be estim`
		}
	}
	for _, row := range rows {
		e = append(e, row...) // want `reserve its usual length before the first append, if that can be estim`
	}
	return
}

func capacityMatters(xs []int) (int, []int, []int, [][]int, []*int, []int) {
	var asked, forked, seen, pointed, resliced []int
	var prefixes [][]int
	var last []*int
	for _, x := range xs {
		asked = append(asked, x)
	}
	for _, x := range xs {
		forked = append(forked, x)
	}
	for _, x := range xs {
		seen = append(seen, x)
		if x > 0 {
			prefixes = append(prefixes, seen) // want `unless the loop often adds nothing`
		}
	}
	for i, x := range xs {
		pointed = append(pointed, x)
		last = []*int{&pointed[i]}
	}
	for _, x := range xs {
		resliced = append(resliced, x)
	}
	return cap(asked), append(forked, 1), append(forked, 2), prefixes, last, resliced[:4]
}

func noGrowth(xs, given []int, l *list) ([]int, []int, []struct{}, []int) {
	var batch, small []int
	var marks []struct{}
	for _, x := range xs {
		batch = append(batch, x)
		if len(batch) == 4 {
			batch = batch[:0]
		}
	}
	for i := range 4 {
		small = append(small, i)
	}
	for range xs {
		marks = append(marks, struct{}{})
	}
	reused := given[:0]
	for _, x := range xs {
		given = append(given, x)
		reused = append(reused, x)
		l.items = append(l.items, x) // want `or another slice uses its spare capacity`
	}
	return batch, small, marks, reused
}

func closure(xs []int) []int {
	var out []int
	reset := func() { out = nil }
	for _, x := range xs {
		out = append(out, x)
		reset()
	}
	return out
}

func repeatedKeys(words []string) {
	counts, groups := map[string]int{}, map[string][]int{}
	for i, w := range words {
		counts[w]++
		groups[w] = append(groups[w], i) // the slices grow, and the map may have few keys
	}
}

func fewAppends(a, b int, more bool) ([]int, []int) {
	var small []int
	small = append(small, a)
	small = append(small, b)
	var open []int
	open = append(open, a, a, a, a, a) // want `create it with its usual capacity`
	open = append(open, b, b, b, b, b, b)
	if more {
		open = append(open, 0)
	}
	return small, open
}

func room(s []int) int { return cap(s) }

func capacityMattersElsewhere(xs []int) (int, []int, []int) {
	var asked, forked []int
	for _, x := range xs {
		asked = append(asked, x)
		forked = append(forked, x)
	}
	a, b := forked, forked
	a = append(a, 1)
	b = append(b, 2)
	return room(asked), a, b
}

func switched(v any, xs []int) any {
	switch x := v.(type) {
	case map[string]any:
		for k, e := range x {
			x[k] = switched(e, xs)
		}
	case []int:
		x = nil
		for _, n := range xs {
			x = append(x, n)
		}
		return x
	}
	return v
}

func boundInParentheses(xs []int, x int) []int {
	xs = append(xs, x)
	return xs[:(len(xs))]
}

func firstPositions(words []string) map[string]int {
	first := map[string]int{}
	for i, w := range words {
		if _, ok := first[w]; !ok {
			first[w] = i // want `give make its usual size, if that can be estimated and is over 8`
		}
	}
	return first
}
