package tune

import (
	"bytes"
	"io"
	"strings"
	"sync"
	"time"
)

// No analysis knows the values of these, nor their dynamic types.
var (
	rounds            = 100
	words             = strings.Fields("alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu")
	line              = strings.Join(words, ",")
	input             = []byte(line)
	unknown  consumer = new(counter)
	kept     any
	keptText string
)

func change(text string) {
	line, remote, literal, keyword = text, text, text, text
	input, words, moment = nil, nil, time.Now()
}

type consumer interface {
	io.Writer
	Fill(*match)
	Sort([]string)
	Count(map[string]int) int
	Parse([]byte) int
	Walk(func(int))
	Read(io.Reader) int
}

type match struct {
	name   string
	groups []string
}

type counter struct{ scratch [8]byte }

func (*counter) Write(p []byte) (int, error) { return len(p), nil }
func (*counter) Fill(m *match)               { m.name = words[0] }
func (*counter) Sort(s []string)             { s[0], s[1] = s[1], s[0] }
func (*counter) Count(m map[string]int) int  { return len(m) }
func (*counter) Parse(p []byte) int          { return len(p) }
func (*counter) Walk(f func(int))            { f(7) }
func (c *counter) Read(r io.Reader) int      { n, _ := r.Read(c.scratch[:]); return n }

func poolOf[T any]() *sync.Pool { return &sync.Pool{New: func() any { return new(T) }} }

var (
	byteSlices   = poolOf[[]byte]()
	stringSlices = poolOf[[]string]()
	buffers      = poolOf[bytes.Buffer]()
)

// take cuts n elements from a chunk, which it refills if need be.
func take[T any](chunk *[]T, n int) []T {
	if len(*chunk) < n {
		*chunk = make([]T, max(n, 32))
	}
	s := (*chunk)[:n:n]
	*chunk = (*chunk)[n:]
	return s
}
