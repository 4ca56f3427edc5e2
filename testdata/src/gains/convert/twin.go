package convert

import (
	"bytes"
	"regexp"
	"strings"
)

var (
	line   = "GET /static/images/2026/summer/overview.png HTTP/1.1"
	raw    = []byte(line)
	method = regexp.MustCompile(`^GET`)
)

func HasSuffix() bool { return strings.HasSuffix(string(raw), "1.1") }

func Match() bool { return method.Match([]byte(line)) }

func WriteString() int {
	var buffer bytes.Buffer
	buffer.WriteString(string(raw))
	return buffer.Len()
}
