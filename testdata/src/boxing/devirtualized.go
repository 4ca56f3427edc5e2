package boxing

type summer interface{ sum([]byte) int }

type seeded struct{ a, b int }

func (s seeded) sum(text []byte) int { return s.a + len(text) }

var (
	standardSummer = seeded{1, 2}
	lastSummer     summer
)

// With a shared box, the arrays would move to the heap.
func sumTwice() int {
	var first, second [64]byte
	var s summer
	s = standardSummer // want `unless the compiler sees which type`
	lastSummer = s
	return s.sum(first[:]) + s.sum(second[:])
}

var asserted = pair{7, 8}

// The compiler follows an empty interface through h.(error) too.
func throughAssertion(into *any) string {
	var h any
	h = asserted // want `unless the compiler sees which type`
	*into = h
	return h.(error).Error()
}
