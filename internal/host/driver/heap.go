package driver

import "sync/atomic"

// ballast counts as live heap, but is never touched and so occupies no memory.
var ballast atomic.Value

// DeferCollection lets the process gather so many bytes of garbage on top of what GOGC allows.
// A run keeps little and discards much, so this spares it most collections.
func DeferCollection(bytes int) {
	ballast.Store(make([]byte, bytes))
	preferHugePages(bytes)
}
