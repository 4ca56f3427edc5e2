package driver

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for huge pages under the next so many bytes of heap. A short run touches most
// of its memory only once, and with small pages spends up to a third of its time on their faults.
// The advice outlasts the block, whose addresses the allocator then hands out.
func preferHugePages(bytes int) {
	if unix.Madvise(make([]byte, bytes), unix.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
