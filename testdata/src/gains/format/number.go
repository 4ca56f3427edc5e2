package format

import (
	"strconv"
	"strings"
)

func WithUnit() string {
	return strconv.Itoa(id) + " of " + name + strings.TrimSpace(name)
}
