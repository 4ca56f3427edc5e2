package driver

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// A Pace says when the process collects garbage. A run keeps little and discards much, so that the
// usual pace would collect far too often at first, and let a huge package take twice what it needs.
type Pace struct {
	Floor  int // the bytes up to which the heap grows without a collection
	Growth int // beyond that, the percentage by which it may exceed what is live
}

// The paces of a command, which has a peak to keep low, and of a server, which must answer quickly.
var (
	CommandPace = Pace{Floor: 232 << 20, Growth: 30}
	ServerPace  = Pace{Floor: 128 << 20, Growth: 130}
)

var pacing sync.Once

// Keep sets the pace for the rest of the process, unless the user has set GOGC.
func (p Pace) Keep() {
	if os.Getenv("GOGC") == "" {
		pacing.Do(func() {
			p.follow(0)
			preferHugePages(p.Floor * 7 / 8) // more would start a collection
		})
	}
}

// follow aims the next collection, and again after that one.
func (p Pace) follow(live int) {
	const leastGoal = 4 << 20 // of the runtime, which scales it by the percentage too
	debug.SetGCPercent(max(p.Growth, min(100*p.Floor/leastGoal, 100*p.Floor/max(live, 1)-100)))
	runtime.AddCleanup(new(*byte), func(p Pace) {
		sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(sample)
		p.follow(int(sample[0].Value.Uint64()))
	}, p)
}
