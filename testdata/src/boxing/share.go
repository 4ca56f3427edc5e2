package boxing

import "context"

type store interface{ Add(key any) }

func Twice(a, b store, key string) {
	a.Add(key) // want `store.Add \(`
	b.Add(key) // want `; convert key once for all 2 uses \(`
}

// The first conversion may not happen.
func Optional(a, b store, key string, add func(any) bool) {
	if a != nil && add(key) { // want `add \(`
		return
	}
	b.Add(key) // want `store.Add \(`
}

func Changed(a, b store, key string) {
	a.Add(key) // want `store.Add \(`
	key += "."
	b.Add(key) // want `store.Add \(`
}

//go:noinline
func Invariant(stores []store, key string) {
	for _, s := range stores {
		if s != nil {
			s.Add(key) // want `; convert key on the first iteration and reuse that \(`
		}
	}
}

type contextKey string

var userKey = contextKey("user")

var compared = contextKey("other")

var corner = point{x: 1}

func Globals(ctx context.Context) bool {
	ctx.Value(userKey)  // want `; declare userKey as a constant \(`
	ctx.Value(compared) // want `; declare compared as a constant, if all its uses allow that \(`
	ctx.Value(corner)   // want `; convert corner once, in a package-level variable`
	return compared[0] == 'o'
}
