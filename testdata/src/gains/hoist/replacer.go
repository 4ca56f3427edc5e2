package hoist

import "strings"

func Escape() string {
	return strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(text)
}
