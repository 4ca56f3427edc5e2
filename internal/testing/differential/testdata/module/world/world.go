// Package world is the input of the generated programs, and the library that they call.
package world

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
	"unsafe"
)

// A Func is a program. It gets parts of its input as parameters too.
type Func func(in *Input, s, name string, b []byte, n, i int, ints []int, words []string, counts map[string]int, records []Record) (any, error)

// A Record is large enough for its copies to be reported.
type Record struct {
	ID    int
	Name  string
	Marks [32]int64
}

// An Input is all that a program can read and change.
type Input struct {
	Text, Name string
	Bytes      []byte
	N          int
	Ints       []int
	Words      []string
	Counts     map[string]int
	Records    []Record
	Grid       [64]int64
	Stat       Stat
	Bad        bool // to be rejected at once
	Left       int  // steps until a failure

	Sum, Runs int
	Last      any
	Kept      []any
	Buffer    *bytes.Buffer
	Builder   *strings.Builder
	Buffered  *bufio.Writer // writes to Log
	Log       Log
	Writer    io.Writer // is Log

	Wire    []byte // reused after the program returns
	Scratch [8]byte
}

// A Log is a writer that can tell how its text was split.
type Log struct{ Writes, Hash int }

func (l *Log) Write(p []byte) (int, error) {
	l.Writes++
	for _, c := range p {
		l.Hash = l.Hash*31 + int(c)
	}
	return len(p), nil
}

var ErrBad = errors.New("bad input")

// A BadRecord is an error that keeps a pointer.
type BadRecord struct{ Record *Record }

func (BadRecord) Error() string { return "bad record" }

func (in *Input) Keep(x any) { in.Kept = append(in.Kept, x) }

// Header returns a string that shares a reused buffer, as those of some frameworks do.
func (in *Input) Header() string { return unsafe.String(unsafe.SliceData(in.Wire), len(in.Wire)) }

// Field returns bytes that the next call overwrites, as a scanner does.
func (in *Input) Field() []byte {
	in.Sum++
	for i := range in.Scratch {
		in.Scratch[i] = byte('a' + (in.Sum+i)&15)
	}
	return in.Scratch[:]
}

// Change changes the elements of the input's slices, and returns another number each time.
func (in *Input) Change() int {
	in.Field()
	if len(in.Bytes) > 0 {
		in.Bytes[0] = in.Scratch[0]
	}
	if len(in.Ints) > 0 {
		in.Ints[len(in.Ints)-1]++
	}
	for i := range min(len(in.Records), 4) {
		in.Records[i].ID++
	}
	in.Grid[len(in.Grid)-1]++
	return in.Sum
}

// Current is the input of the running program. After a send on Release, another goroutine changes
// it, and then sends on Acquire.
var (
	Current          *Input
	Release, Acquire = make(chan bool), make(chan bool)
)

func init() {
	go func() {
		for range Release {
			Current.Change()
			Acquire <- true
		}
	}()
}
