package prealloc

import "strings"

func Runes() string {
	var b strings.Builder
	for _, r := range sentence {
		b.WriteRune(r + 1)
	}
	return b.String()
}

func Elements() string {
	var b strings.Builder
	for _, w := range words {
		b.WriteString(w)
		b.WriteByte(';')
	}
	return b.String()
}

func Unforeseen() string {
	var b strings.Builder
	b.WriteString("long:")
	for _, w := range words {
		if len(w) > 3 {
			b.WriteString(w)
		}
	}
	return b.String()
}
