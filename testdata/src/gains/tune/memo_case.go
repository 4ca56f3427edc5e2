package tune

import "strings"

var (
	signed     = map[string]bool{}
	headerName = "Content-Type"
)

func rename(name string) { headerName = name }

func UsualCase() int {
	clear(signed)
	signed[strings.ToLower(headerName)] = true
	return len(signed)
}
