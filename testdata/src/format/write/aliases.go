package main

import (
	"bytes"
	"fmt"
	"strings"
	"unsafe"
)

func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

func rewritten(buf *bytes.Buffer, b []byte) []byte {
	old := view(buf.Bytes())
	buf.Reset()
	fmt.Fprintf(buf, "<%s>", old) // want `unless old shares memory with buf`
	old = view(b)
	b = b[:0]
	b = fmt.Appendf(b, "<%s>", old) // want `unless old shares memory with b`
	return b
}

func columns() string {
	var cells [2]strings.Builder
	i := 0
	next := func() string { i++; return "a" }
	fmt.Fprintf(&cells[i], "%s;", next()) // want `unless next\(\) changes what cells\[i\] denotes`
	return cells[0].String()
}

func pages(page *bytes.Buffer) {
	turn := func() string { page = new(bytes.Buffer); return "a" }
	fmt.Fprintf(page, "%s;", turn()) // want `unless turn\(\) changes what page denotes`
}
