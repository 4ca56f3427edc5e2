package calls

import "strings"

var columns = []string{"id", "name", "created_at"}

//go:noinline
func signature(name string) string { return name + "(" + strings.Join(columns, ", ") + ")" }

func Parenthesized() string { return signature(line[:5]) }
