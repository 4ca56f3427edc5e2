package format

import "strconv"

func WithUnit() string { return strconv.Itoa(id) + "ms" }
