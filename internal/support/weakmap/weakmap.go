// Package weakmap keeps what can be computed again only until the garbage collector finds it unused.
// A small package is thus indexed once, and a huge one never holds the indexes of all its functions.
package weakmap

import (
	"sync"
	"weak"
)

// A Map is safe for concurrent use. Its zero value is empty.
type Map[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]weak.Pointer[V]
}

// Get returns the value of key, which compute makes if there is none. Calls of compute do not overlap.
func (m *Map[K, V]) Get(key K, compute func() *V) *V {
	m.mu.Lock()
	defer m.mu.Unlock()
	value := m.values[key].Value()
	if value == nil {
		if m.values == nil {
			m.values = map[K]weak.Pointer[V]{}
		}
		value = compute()
		m.values[key] = weak.Make(value)
	}
	return value
}
