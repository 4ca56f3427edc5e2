package calls

import "regexp"

var pattern = `^[a-z]+$`

func SamePattern() bool {
	return regexp.MustCompile(pattern).MatchString("pencil")
}
