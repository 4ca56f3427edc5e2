package boxing

type pair struct{ a, b int }

func (pair) Error() string { return "pair" }

var (
	emptyPair   = pair{1, 2}
	changedPair = pair{3, 4}
	earlyPair   = pair{5, 6}
	early       = failEarly()
)

//go:noinline
func pairOf(n int) any {
	if n == 0 {
		return emptyPair // want `convert emptyPair once`
	}
	changedPair.a++
	if n == 1 {
		return changedPair // want `because it is returned \(`
	}
	return emptyPair // want `convert emptyPair once`
}

//go:noinline
func failEarly() any { return earlyPair } // want `convert earlyPair once`

// No package-level declaration can name the type.
func localAlias(all []any) {
	type value = any
	values := make([]value, 1)
	values[0] = emptyPair // want `convert emptyPair once`
	all[0] = &values
}
