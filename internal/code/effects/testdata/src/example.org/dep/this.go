//go:build !other

package dep

type Word = uint64

const bits = 64
