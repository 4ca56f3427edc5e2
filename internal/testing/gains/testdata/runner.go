// The runner measures both sides of each case and prints the results as JSON.
// A generated file lists the cases.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"reflect"
	"runtime"
	"runtime/pprof"
	"slices"
	"testing"
	"time"
)

var (
	rounds = flag.Int("rounds", 0, "how often to time each side")
	heap   = flag.String("heap", "", "the file for a heap profile")
)

type side struct{ Nanos, Allocs float64 }

type result struct {
	Rule, File, Case string
	Same             bool
	Before, After    side
}

func measure[T any](rule, file, name string, before, after func() T) result {
	r := result{Rule: rule, File: file, Case: name, Same: reflect.DeepEqual(before(), after())}
	runtime.MemProfileRate = 1
	r.Before.Allocs = testing.AllocsPerRun(10, func() { before() })
	runtime.MemProfileRate = 0
	r.After.Allocs = testing.AllocsPerRun(10, func() { after() })
	if *rounds == 0 {
		return r
	}
	// The sides alternate, so that noise hits both.
	var befores, afters []float64
	for range *rounds {
		befores, afters = append(befores, nanos(before)), append(afters, nanos(after))
	}
	r.Before.Nanos, r.After.Nanos = median(befores), median(afters)
	return r
}

// nanos returns the CPU time of one call, from a run of at least 5 ms.
func nanos[T any](f func() T) float64 {
	for n := 1; ; n *= 4 {
		start := clock()
		for range n {
			f()
		}
		if elapsed := clock() - start; elapsed >= 5*time.Millisecond {
			return float64(elapsed) / float64(n)
		}
	}
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[len(values)/2]
}

func main() {
	flag.Parse()
	runtime.GOMAXPROCS(1) // idle processors would spend CPU time on collecting garbage
	runtime.MemProfileRate = 0
	results := cases()
	runtime.GC() // which publishes the profile
	var profile bytes.Buffer
	pprof.Lookup("allocs").WriteTo(&profile, 0)
	if err := errors.Join(os.WriteFile(*heap, profile.Bytes(), 0o666), json.NewEncoder(os.Stdout).Encode(results)); err != nil {
		panic(err)
	}
}
