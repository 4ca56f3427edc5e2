// The runner compares each program in table.go with its fixed form, from the id in its argument on.
// It prints "start ID" for each, and then the first difference, if there is one.
package main

import (
	"flag"
	"fmt"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	"programs/world"
)

type program struct {
	id            int
	before, after world.Func
	reserve       uint64 // bytes that each execution of the pattern may reserve in vain
	wasted        uint64 // the same if the program fails, and then in an object of their own
}

var (
	timed = flag.Bool("time", false, "compare time too")
	sweep = flag.Bool("sweep", false, "use inputs of many more lengths")
)

func main() {
	if flag.Parse(); *sweep {
		world.Samples = append(world.Samples, world.Sweep()...)
	}
	runtime.GOMAXPROCS(1)
	debug.SetGCPercent(-1) // a collection empties the pools of fmt and regexp
	debug.SetMemoryLimit(64 << 20)
	first, _ := strconv.Atoi(flag.Arg(0))
	watchdog := time.AfterFunc(time.Minute, func() { panic("the program hangs") })
	for _, p := range programs {
		if p.id < first {
			continue
		}
		fmt.Println("start", p.id)
		watchdog.Reset(time.Minute)
		for i := range world.Samples {
			fault := p.compare(&world.Samples[i])
			if fault == "" && *timed {
				fault = p.compareTime(&world.Samples[i])
			}
			if fault != "" {
				fmt.Printf("%s (input: %s)\n", fault, world.Samples[i].Name)
				break
			}
		}
	}
}

func (p program) compare(sample *world.Sample) string {
	before, after := run(p.before, sample), run(p.after, sample)
	if fault := difference(before, after); fault != "" {
		return "behaviour differs: " + fault
	}
	// A result may share the reused buffer only if it did so before.
	if after.reuseBuffer(); difference(before, after) != "" {
		if before.reuseBuffer(); difference(before, after) != "" {
			return "a copy is lost: " + difference(before, after)
		}
	}
	if raceDetector {
		return "" // it makes pools drop objects at random
	}
	reserve, wastes := p.reserve, p.mayWaste(sample, after)
	if wastes {
		reserve = max(reserve, p.wasted)
	}
	// Pools, caches and the seeds of maps add noise, so a higher cost must show every time.
	for tries := 8; costsMore(before, after, reserve, wastes); tries-- {
		if tries == 0 {
			return fmt.Sprintf("costs more: from %d objects and %d B to %d objects and %d B", before.objects, before.bytes, after.objects, after.bytes)
		}
		before, after = run(p.before, sample), run(p.after, sample)
	}
	if reserved := costsMore(before, after, 0, false); reserved && sample.Larger != nil {
		return p.compare(sample.Larger())
	}
	return ""
}

// mayWaste reports whether the fixed program may have made a reservation and then failed.
func (p program) mayWaste(sample *world.Sample, o outcome) bool {
	return p.wasted > 0 && (sample.Fails() || o.err != nil || o.panicked != nil)
}

var raceDetector = func() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}()

func costsMore(before, after outcome, reserve uint64, wastes bool) bool {
	const tinyBlock = 16 // small objects share blocks, which count as a whole
	if after.bytes > before.bytes+before.bytes/10+tinyBlock+reserve*uint64(after.in.Runs) {
		return true
	}
	return after.objects > before.objects && !wastes
}

// An outcome is what one call did.
type outcome struct {
	in               *world.Input
	result, panicked any
	err              error
	objects, bytes   uint64
}

func run(f world.Func, sample *world.Sample) outcome {
	o := outcome{in: sample.New()}
	var start, end runtime.MemStats
	runtime.ReadMemStats(&start)
	o.result, o.err, o.panicked = world.Call(f, o.in)
	runtime.ReadMemStats(&end)
	o.objects, o.bytes = end.Mallocs-start.Mallocs, end.TotalAlloc-start.TotalAlloc
	o.in.Buffered.Flush()
	return o
}

func (o outcome) reuseBuffer() {
	for i := range o.in.Wire {
		o.in.Wire[i] ^= 1
	}
}

type observation struct {
	name  string
	value any
}

func (o outcome) observe() []observation {
	in := o.in
	return []observation{
		{"the panic", fmt.Sprint(o.panicked)}, {"the error", o.err}, {"the result", o.result},
		{"in.Last", in.Last}, {"in.Kept", in.Kept}, {"in.Sum", in.Sum}, {"in.Left", in.Left},
		{"in.Buffer", in.Buffer.String()}, {"in.Builder", in.Builder.String()}, {"in.Log", in.Log},
		{"in.Bytes", in.Bytes}, {"in.Ints", in.Ints}, {"in.Words", in.Words}, {"in.Records", in.Records}, {"in.Grid", in.Grid},
	}
}

// difference describes the first thing that two calls did differently.
func difference(before, after outcome) string {
	afterwards := after.observe()
	for i, was := range before.observe() {
		if equal(was.value, afterwards[i].value) {
			continue
		}
		// The two sides' own types are distinct, but print alike.
		if x, y := fmt.Sprintf("%#v", was.value), fmt.Sprintf("%#v", afterwards[i].value); x != y {
			return fmt.Sprintf("%s was %.200s and is %.200s", was.name, x, y)
		}
	}
	return ""
}

// equal is reflect.DeepEqual, with short cuts for what is large.
func equal(x, y any) bool {
	return equalSlices[int](x, y) || equalSlices[string](x, y) || equalSlices[world.Record](x, y) || reflect.DeepEqual(x, y)
}

func equalSlices[E comparable](x, y any) bool {
	xs, _ := x.([]E)
	ys, _ := y.([]E)
	return len(xs) > 0 && slices.Equal(xs, ys)
}
