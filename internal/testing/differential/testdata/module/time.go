package main

import (
	"fmt"
	"math"
	"runtime"
	"time"

	"programs/world"
)

// noise is the difference in nanoseconds that the alignment of code can make to one call.
const noise = 5

// compareTime reports a fixed program that is more than 10% slower, however often it is measured.
func (p program) compareTime(sample *world.Sample) string {
	o := run(p.before, sample)
	if p.mayWaste(sample, o) {
		return ""
	}
	calls := max(16>>(len(o.in.Text)/500), 1)
	before, after := math.Inf(1), math.Inf(1)
	for round := range 400 {
		if round%16 == 15 {
			runtime.GC() // so that neither side keeps meeting memory that is new to the process
		}
		before, after = min(before, nanos(p.before, sample, calls)), min(after, nanos(p.after, sample, calls))
		if round >= 8 && after <= before*1.1+noise {
			return ""
		}
	}
	return fmt.Sprintf("is slower: from %.0f ns to %.0f ns", before, after)
}

// nanos returns the time of a call. It measures far less than a time slice of the system, so that the
// least of several results is CPU time, also on a busy machine. The process's own clock is too coarse.
func nanos(f world.Func, sample *world.Sample, calls int) float64 {
	inputs := make([]*world.Input, calls)
	for i := range inputs {
		inputs[i] = sample.New()
	}
	start := time.Now()
	for _, in := range inputs {
		world.Call(f, in)
	}
	return float64(time.Since(start)) / float64(calls)
}
