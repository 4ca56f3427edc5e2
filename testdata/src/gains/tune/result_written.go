package tune

import (
	"bytes"
	"io"
	"strings"
)

var (
	report                 = bytes.NewBuffer(make([]byte, 0, 256))
	reportWriter io.Writer = report
	slate        [128]byte
)

func redirect(w io.Writer) { reportWriter = w }

//go:noinline
func bracketed(s string) string { return "[" + s + "]" }

//go:noinline
func framed(s string) []byte { return []byte("[" + s + "]") }

func ToBuilder() string {
	var b strings.Builder
	b.Grow(128)
	b.WriteString(bracketed(line))
	return b.String()
}

func ToBuffer() int {
	report.Reset()
	report.WriteString(bracketed(line))
	return report.Len()
}

func ToWriter() int {
	report.Reset()
	reportWriter.Write(framed(line))
	return report.Len()
}

func ToArray() int { return copy(slate[:], bracketed(line)) }
