//go:build unix

package main

import (
	"syscall"
	"time"
)

// clock returns the CPU time of the process, which other programs on the machine do not add to.
func clock() time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		panic(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
