package fix

import (
	"bytes"
	"go/format"
	"strings"
)

const byteOrderMark = "\uFEFF"

// A layout is what gofmt would take from a file, and we keep.
type layout struct{ crlf, marked bool }

// layoutOf goes by the majority where line ends are mixed.
func layoutOf(src []byte) layout {
	return layout{
		crlf:   2*bytes.Count(src, []byte("\r\n")) > bytes.Count(src, []byte("\n")),
		marked: bytes.HasPrefix(src, []byte(byteOrderMark)),
	}
}

func (l layout) lineEnds(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if l.crlf {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func (l layout) format(src []byte) ([]byte, error) {
	plain := layout{}.lineEnds(strings.TrimPrefix(string(src), byteOrderMark))
	formatted, err := format.Source([]byte(plain))
	text := l.lineEnds(string(formatted))
	if l.marked {
		text = byteOrderMark + text
	}
	return []byte(text), err
}

func (l layout) isFormatted(src []byte) bool {
	formatted, err := l.format(src)
	return err == nil && bytes.Equal(formatted, src)
}
