package hoist

import "strings"

func Underline() string { return strings.Repeat("~", 80) }
