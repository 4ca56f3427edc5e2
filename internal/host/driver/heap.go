package driver

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// A Pace says when the process collects garbage. A run keeps little and discards much, so that the
// usual pace would collect far too often at first, and let a huge package take twice what it needs.
type Pace struct {
	floor   int // the bytes up to which the heap grows without a collection
	perByte int // likewise, for each byte of source in the largest package
	growth  int // beyond those, the least percentage by which it may exceed what is live
}

// The paces of a command, which has a peak to keep low, and of a server, which must answer quickly.
var (
	CommandPace = Pace{floor: 220 << 20, perByte: 100, growth: 30}
	ServerPace  = Pace{floor: 128 << 20, growth: 100}
)

// room returns the garbage that may gather beside a live heap. A collection takes time in proportion
// to that heap, so the room grows quickly once a run is too large to stay near the floor.
func (p Pace) room(live int) int {
	const small, least, ample = 90 << 20, 64 << 20, 160 << 20
	return max(least, min(live-small, ample), live/100*p.growth)
}

var (
	pacing         sync.Once
	unadvised      atomic.Int64 // the bytes of heap for expectLongRun
	largestPackage atomic.Int64 // the bytes of its source; the heap will get that far anyway
)

// Keep sets the pace for the rest of the process, unless the user has set GOGC or GOMEMLIMIT.
func (p Pace) Keep() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		pacing.Do(func() {
			p.follow(0)
			unadvised.Store(int64(p.floor * 7 / 8)) // more would start a collection
		})
	}
}

// expectLongRun asks for huge pages, once. A short run does better without: they save it little, and
// cost it as much again in a virtual machine whose host has taken back the free ones.
func expectLongRun() {
	if bytes := unadvised.Swap(0); bytes > 0 {
		preferHugePages(int(bytes))
	}
}

// follow aims the next collection, and again after that one.
func (p Pace) follow(live int) {
	const leastGoal = 4 << 20 // of the runtime, which scales it by the percentage too
	goal := max(p.floor, p.perByte*int(largestPackage.Load()), live+p.room(live))
	debug.SetGCPercent(min(goal/(leastGoal/100), goal/max(live/100, 1)-100))
	// The percentage suits only this live heap, and on a busy machine the next call may come late.
	debug.SetMemoryLimit(int64(goal/4*5 + 24<<20))
	runtime.AddCleanup(new(*byte), func(p Pace) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		p.follow(int(sample[0].Value.Uint64()))
	}, p)
}
