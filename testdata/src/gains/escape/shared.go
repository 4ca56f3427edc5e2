package escape

import "io"

type counter struct{ n int }

func (c *counter) Write(p []byte) (int, error) { c.n += int(p[0]); return len(p), nil }

func (c *counter) Put(xs []int) { c.n += xs[0] }

func (c *counter) Visit(f func(int) bool) { f(c.n) }

type store interface {
	io.Writer
	Put([]int)
	Visit(func(int) bool)
}

type request struct {
	id   int
	body [7]int
}

type requestError struct{ request *request }

func (requestError) Error() string { return "bad request" }

var (
	unknown store = &counter{}
	rounds        = 100
)
