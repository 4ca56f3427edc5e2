package tune

import "strings"

var (
	keywords = map[string]int{"select": 1}
	keyword  = "SELECT"
)

func Folded() int {
	return keywords[strings.ToLower(keyword)]
}
