package tune

import "fmt"

var tracing bool

//go:noinline
func trace(args ...any) {
	if tracing {
		fmt.Println(args...)
	}
}

func Guarded() int {
	if rounds > 0 {
		trace(line)
	}
	return rounds
}
