package prealloc

import (
	"strings"
	"unicode"
)

func Runes() string {
	var b strings.Builder
	for _, r := range sentence {
		b.WriteRune(unicode.ToUpper(r))
	}
	return b.String()
}
