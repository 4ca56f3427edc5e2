package tune

import "strings"

func Restarted() []string {
	all := make([]string, 0, len(words))
	var b strings.Builder
	b.Grow(len(line))
	for _, r := range line {
		if r != ',' {
			b.WriteRune(r)
			continue
		}
		all = append(all, b.String())
		b.Reset()
	}
	return all
}
