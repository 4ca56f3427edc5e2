package tune

import "regexp"

var pair = regexp.MustCompile(`^(\w+),(\w+)`)

func Submatch() string {
	var m []string
	m = pair.FindStringSubmatch(line)
	return m[2]
}
