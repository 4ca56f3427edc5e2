package tune

import "strings"

func JoinedItems() string {
	return strings.Join([]string{line + "=1", line + "=2"}, "&")
}
