//go:build other

package app

type width uint32

func size() int32 { return 0 }

func (*op) String() string { return "" }

func init() { changed = 2 }

type platform struct{ id string }
