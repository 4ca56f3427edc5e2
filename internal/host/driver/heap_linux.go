package driver

import "golang.org/x/sys/unix"

// preferHugePages asks for huge pages under the next so many bytes of heap. A run touches most
// of its memory only once, and with small pages spends much of its time on their faults.
// The advice outlasts the blocks that it is given for, whose addresses the allocator hands out again
// after a collection.
func preferHugePages(bytes int) {
	// The allocator clears all of a block that begins on a used page, so the first ones are small.
	for size := 512 << 10; bytes > 0; size, bytes = size*4, bytes-size {
		_ = unix.Madvise(make([]byte, min(size, bytes)), unix.MADV_HUGEPAGE) // a kernel may have none
	}
}
