package tune

import "strings"

func Cloned() string {
	var b strings.Builder
	b.Grow(2 * len(line))
	b.WriteString(line)
	return strings.Clone(b.String())
}
