package rules

import "unsafe"

func View(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
