package main

import "fmt"

func panicsLate(ids []int, b []byte) string {
	return fmt.Sprintf("%d %d", ids[2], copy(b, "x")) // want `unless a later call must run even if ids\[2\] panics`
}
