package driver

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

// A run keeps little and discards much, so that the usual pace of the collector would be far too
// quick at first, and let a huge package take twice what it needs.

const (
	commandFloor = 210 << 20 // the bytes up to which the heap grows without a collection
	serverFloor  = 128 << 20
)

var (
	pacing         sync.Once
	largestPackage atomic.Int64 // the bytes of its source
)

// PaceCommand sets the collector for the least work, and a low peak.
func PaceCommand() {
	setPace(func() {
		aim(0, 2*commandFloor)
		go collectInBursts()
	})
}

// PaceServer sets the collector for quick answers.
func PaceServer() { setPace(func() { keepFloor(0) }) }

// setPace leaves the last word to the user.
func setPace(set func()) {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		pacing.Do(set)
	}
}

// aim sets the size of heap by which the next collection is to end.
func aim(live, goal int) {
	const leastGoal = 4 << 20 // of the runtime, which scales it by the percentage too
	debug.SetGCPercent(min(goal/(leastGoal/100), goal/max(live/100, 1)-100))
}

// keepFloor aims each collection at serverFloor, or twice what is live.
func keepFloor(live int) {
	aim(live, max(serverFloor, 2*live))
	runtime.AddCleanup(new(*byte), func(struct{}) { keepFloor(metric(liveBytes)) }, struct{}{})
}

// collectInBursts lets each collection start only when it is overdue, so that all goroutines have to
// help with it. One that runs beside them takes three times as long, and keeps all that they allocate.
func collectInBursts() {
	for {
		live, collected := metric(liveBytes), metric(collections)
		freed := metric(allocatedBytes) - live
		left := func() int { return commandGoal(live) - (metric(allocatedBytes) - freed) }
		for left() > 0 {
			aim(live, 2*commandGoal(live)) // in case this goroutine comes late
			time.Sleep(max(4*time.Millisecond, timeToAllocate(left())))
		}
		aim(live, (live+commandGoal(live))/2)
		for ; metric(collections) == collected; time.Sleep(time.Millisecond) {
			runtime.KeepAlive(make([]byte, 128<<10)) // a large object starts it, if nothing else allocates
		}
	}
}

// timeToAllocate is the least that all cores take for so many bytes.
func timeToAllocate(bytes int) time.Duration {
	return time.Duration(bytes/runtime.GOMAXPROCS(0)) * time.Nanosecond
}

// commandGoal returns the size of heap at which to collect. A collection takes time in proportion to
// what is live, so the room for garbage grows quickly once a run is too large to stay near the floor.
func commandGoal(live int) int {
	const (
		small, least, ample = 90 << 20, 64 << 20, 160 << 20
		perSourceByte       = 80 // the heap will get that far anyway
	)
	room := max(least, min(live-small, ample), live/10*3)
	return max(commandFloor, perSourceByte*int(largestPackage.Load()), live+room)
}

const (
	liveBytes      = "/gc/heap/live:bytes"
	allocatedBytes = "/gc/heap/allocs:bytes"
	collections    = "/gc/cycles/total:gc-cycles"
)

func metric(name string) int {
	sample := []metrics.Sample{{Name: name}}
	metrics.Read(sample)
	return int(sample[0].Value.Uint64())
}
