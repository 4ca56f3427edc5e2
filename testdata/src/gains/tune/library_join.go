package tune

import "strings"

func Joined() string {
	return line + strings.Join(words, "")
}
