package boxing

var slots [100]any

//go:noinline
func Invariant() int {
	p := point{rounds, rounds}
	for i := range slots {
		slots[i] = p
	}
	return slots[7].(point).x
}

//go:noinline
func Twice() int {
	p := point{rounds, rounds}
	slots[0] = p
	slots[1] = p
	return slots[1].(point).x
}

type contextKey string

var userKey = contextKey("user")

//go:noinline
func store(key any) { slots[2] = key }

func Constant() bool {
	store(userKey)
	return slots[2] != nil
}
