package settings

import (
	"sync"
	"sync/atomic"
)

var pinned atomic.Bool

// Pin makes For look at each folder and file only once from now on. It is for a process that serves
// a single run, which asks several times for every package.
func Pin() { pinned.Store(true) }

// pinnable returns a look at the file system whose first answers hold after Pin.
func pinnable[K comparable, V any](look func(K) V) func(K) V {
	var answers sync.Map
	return func(key K) V {
		if !pinned.Load() {
			return look(key)
		}
		answer, ok := answers.Load(key)
		if !ok {
			answer, _ = answers.LoadOrStore(key, look(key))
		}
		return answer.(V)
	}
}
