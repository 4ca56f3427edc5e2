package escape

type session struct {
	tally *counter
	stack []int
}

//go:noinline
func newSession() *session {
	return &session{tally: &counter{}, stack: make([]int, 0, 4)}
}

func Constructor() int { return cap(newSession().stack) }
