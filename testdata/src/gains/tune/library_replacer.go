package tune

import "strings"

var newlines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func NothingToReplace() string {
	return newlines.Replace(line)
}
