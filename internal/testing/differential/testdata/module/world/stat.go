//go:build !386

package world

// A Stat has fields whose width depends on the architecture.
type Stat struct {
	Links uint64
	Size  int64
}
