//go:build !unix

package main

import "time"

var started = time.Now()

// clock returns the time on the wall, since CPU time is too coarse here.
func clock() time.Duration { return time.Since(started) }
