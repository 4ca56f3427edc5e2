package convert

import "strings"

//go:noinline
func ToLower() []byte { return []byte(strings.ToLower(string(upper))) }
