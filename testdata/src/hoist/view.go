package hoist

import "unsafe"

func overwrittenView(b []byte) (steps []string) {
	s := unsafe.String(unsafe.SliceData(b), len(b))
	for i := range b {
		step := "> " + s
		steps = append(steps, step)
		b[i] = '*'
	}
	return steps
}
