package tune

import "regexp"

var space = regexp.MustCompile(`  +`)

func NoMatch() string {
	return space.ReplaceAllString(line, " ")
}
