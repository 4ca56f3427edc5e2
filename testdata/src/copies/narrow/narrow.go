// Package narrow is checked for a target with 4-byte words.
package narrow

type words [40]int

type more [64]int

func sum(ws []words, ms []more, k int) (n int) {
	for _, w := range ws {
		n += w[k]
	}
	for _, m := range ms { // want `m \(256 B\)`
		n += m[k]
	}
	return n
}
