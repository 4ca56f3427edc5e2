//go:build other

package dep

type Word = uint32

const bits = 32

func (Op) String() string { return "" }

func (Device) Fd() uintptr { return 0 }
