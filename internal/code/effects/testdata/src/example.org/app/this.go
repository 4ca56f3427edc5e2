//go:build !other

package app

type width uint64

type single int

func size() int64 { return 0 }

type platform struct{ id int }
