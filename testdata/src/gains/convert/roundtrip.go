package convert

import (
	"bytes"
	"strings"
)

var (
	padded = strings.Repeat(" ", 4) + line
	upper  = bytes.ToUpper(raw)
)

func TrimSpace() string { return string(bytes.TrimSpace([]byte(padded))) }

func ToLower() []byte { return []byte(strings.ToLower(string(upper))) }
