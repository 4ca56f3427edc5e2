package tune

type cursor struct{ line, column int }

func newCursor() *cursor { return &cursor{line: 1} }

type editor struct {
	at *cursor
}

func Held() int {
	e := &editor{at: newCursor()}
	kept = e
	return e.at.line
}
