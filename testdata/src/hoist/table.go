package hoist

import "slices"

func weight(unit string) int {
	grams := map[string]int{ // want `grams \(3 entries\) is built on every call because it is a literal inside the function; declare it at package level \(hoist/table\)`
		"g":  1,
		"kg": 1000,
		"t":  1000000, // metric
	}

	return grams[unit]
}

func isReserved(word string) bool {
	reservedWords := []string{ // want `reservedWords \(\d+ B\)`
		"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p",
		"q", "r", "s", "t", "u", "v", "w", "x", "y", "z", "0", "1", "2", "3", "4", "5",
	}
	return slices.Contains(reservedWords, word)
}

func localType(n int) bool {
	type flag bool
	return bool(map[int]flag{1: true, 2: true}[n]) // want `hoist/table`
}

func changed(key string) int {
	counts := map[string]int{"a": 1, "b": 2}
	counts[key]++
	left := map[string]int{"a": 1, "b": 2}
	delete(left, key)
	return len(counts) + len(left)
}

func handedOut(key string, n int) (map[string]int, []int, int) {
	defaults := map[string]int{"a": 1, "b": 2}
	rows := map[string][]int{"a": {1}, "b": {2}}
	varying := map[string]int{"a": n, "b": 2}
	return defaults, rows[key], varying[key]
}

func cheap(i int) int {
	small := []int{1, 2, 3}
	return small[i] + [...]int{1, 2, 99: 3}[i]
}
