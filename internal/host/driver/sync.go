package driver

import (
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// inParallel applies f to all items, on all cores.
func inParallel[T, R any](items []T, f func(T) R) []R {
	results := make([]R, len(items))
	var next atomic.Int64
	var wg sync.WaitGroup
	for range min(len(items), runtime.GOMAXPROCS(0)) {
		wg.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				results[i] = f(items[i])
			}
		})
	}
	wg.Wait()
	return results
}

// atOnce applies f to all items, each in a goroutine of its own, for work that often waits.
func atOnce[T, R any](items []T, f func(T) R) []R {
	results := make([]R, len(items))
	var wg sync.WaitGroup
	for i, item := range items {
		if i == len(items)-1 {
			results[i] = f(item)
		} else {
			wg.Go(func() { results[i] = f(item) })
		}
	}
	wg.Wait()
	return results
}

// A onceMap computes the value of each key once. Its zero value is ready for concurrent use.
type onceMap[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]func() V
}

func (m *onceMap[K, V]) get(key K, compute func() V) V {
	m.mu.Lock()
	if m.values == nil {
		m.values = map[K]func() V{}
	}
	value := m.values[key]
	if value == nil {
		value = sync.OnceValue(compute)
		m.values[key] = value
	}
	m.mu.Unlock()
	return value()
}

func (m *onceMap[K, V]) keys() []K {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Collect(maps.Keys(m.values))
}

// A memo is a map of bounded size, safe for concurrent use. When it is full it starts afresh,
// because its values refer to each other and evicting one would free nothing.
type memo[K comparable, V any] struct {
	mu          sync.Mutex
	values      map[K]V
	sizes       map[K]int
	size, limit int
}

func newMemo[K comparable, V any](limit int) *memo[K, V] {
	return &memo[K, V]{values: map[K]V{}, sizes: map[K]int{}, limit: limit}
}

func (m *memo[K, V]) get(key K) (V, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value, ok := m.values[key]
	return value, ok
}

func (m *memo[K, V]) forget(key K) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.values, key)
}

func (m *memo[K, V]) put(key K, value V, size int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.size += size - m.sizes[key]; m.size > m.limit {
		clear(m.values)
		clear(m.sizes)
		m.size = size
	}
	m.values[key], m.sizes[key] = value, size
}
