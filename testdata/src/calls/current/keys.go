package main

import (
	"sort"
	"time"
)

func byText(waits []time.Duration) {
	sort.Slice(waits, func(i, j int) bool { return waits[i].String() < waits[j].String() }) // want `unless its keys are strings on the stack`
}
