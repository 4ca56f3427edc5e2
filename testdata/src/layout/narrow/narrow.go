// Package narrow is checked for a target with 4-byte words.
package narrow

type entry struct {
	live  bool
	key   int64
	dirty bool
}

func entries(n int) []entry { return make([]entry, n) } // want `entry takes 16 B instead of 12`

type aligned struct {
	a int32
	b int64
	c int32
}

func aligneds(n int) []aligned { return make([]aligned, n) }
