package hoist

import "io"

var Sink = io.Discard

func WriteNewline() int {
	n, _ := Sink.Write([]byte("\r\n"))
	return n
}
