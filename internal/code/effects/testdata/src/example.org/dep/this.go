//go:build !other

package dep

type Word = uint64

const bits = 64

func (Device) Fd() int { return 0 }
