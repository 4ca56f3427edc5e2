package baseline

// Match pairs the entries of a baseline with those of today's findings, and reports which of each
// found a partner. Among equals, earlier ones go first.
func Match(accepted, current []Entry) (used, known []bool) {
	return Pair(accepted, current, func(e Entry) Entry { return e }, func(e Entry) Entry { return Entry{ID: e.ID} })
}

// Pair pairs elements of a and b one to one, and reports which found a partner. It pairs those
// that agree on the first key, then those left over that agree on the second, and so on.
func Pair[T any, K comparable](a, b []T, keys ...func(T) K) (inA, inB []bool) {
	inA, inB = make([]bool, len(a)), make([]bool, len(b))
	left := min(len(a), len(b))
	// The elements of a that wait with one key form a list. Its head is kept at the index of its
	// last element, so that each element costs one look-up. Links count from 1.
	last, head, next := make(map[K]int, len(a)), make([]int, len(a)), make([]int, len(a))
	for _, key := range keys {
		clear(last)
		for i := len(a) - 1; i >= 0 && left > 0; i-- {
			if inA[i] {
				continue
			}
			k := key(a[i])
			list, ok := last[k]
			if !ok {
				list, last[k], head[i] = i, i, 0
			}
			head[list], next[i] = i+1, head[list]
		}
		for j := 0; j < len(b) && left > 0; j++ {
			if inB[j] {
				continue
			}
			if list, ok := last[key(b[j])]; ok && head[list] > 0 {
				i := head[list] - 1
				inA[i], inB[j], head[list] = true, true, next[i]
				left--
			}
		}
	}
	return inA, inB
}
