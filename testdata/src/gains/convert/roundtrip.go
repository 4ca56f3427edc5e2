package convert

import (
	"bytes"
	"encoding/hex"
	"strings"
	"unicode/utf8"
)

var (
	padded = strings.Repeat(" ", 4) + line
	upper  = bytes.ToUpper(raw)
)

func TrimSpace() int { return utf8.RuneCountInString(string(bytes.TrimSpace([]byte(padded)))) }

//go:noinline
func Hex() []byte { return []byte(hex.EncodeToString(raw)) }
