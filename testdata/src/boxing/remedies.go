package boxing

import (
	"fmt"
	"log/slog"
	"sync"
)

func (p point) String() string { return "point" }

//go:noinline
func describe(s fmt.Stringer) string { return s.String() }

//go:noinline
func keep(v any) { sink = v }

var tracing bool

func note(args ...any) {
	if tracing {
		fmt.Println(args...)
	}
}

func trace(args ...any) { fmt.Println(args...) }

func Arguments(p point, log *slog.Logger) {
	describe(p)           // want `; let describe take point, if no caller passes another type \(`
	keep(p)               // want `passed to keep \(boxing/argument\)$`
	note(p)               // want `; make the call only when note would use them, if`
	trace(p)              // want `passed to trace \(boxing/variadic\)$`
	log.Info("at", "", p) // want `Info \(boxing/variadic\)$`
}

//go:noinline
func origin(x int) any { return point{x: x} } // want `; let origin return point, if nothing needs it to return an interface \(`

//go:noinline
func either(x int) any {
	if x > 0 {
		return &x
	}
	return point{x: x} // want `because it is returned \(boxing/result\)$`
}

var buffers sync.Pool

func release(b []byte) {
	buffers.Put(b[:0]) // want `; keep \*\[\]byte in the pool, and put back the pointer that Get returned \(`
}

func Release(b []byte) {
	buffers.Put(b[:0]) // want `that Get returned, if that can be passed along \(`
}
