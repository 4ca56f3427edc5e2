package boxing

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"sync"
)

type (
	point struct{ x, y, z int }
	color int
)

const (
	red color = iota
	green
)

var sink any

func inspect(v any) bool { _, ok := v.(point); return ok }

func Stores(points []point, names []string, m map[any]bool, ch chan any) (all []any) {
	for i, p := range points {
		sink = p                       // want `^boxing p \(point, 24 B\) allocates on every iteration because it is stored in the package variable sink \(boxing/store\)$`
		m[i] = true                    // want `boxing i \(int, unless in 0..255\) .* stored in a map`
		ch <- names[i]                 // want `boxing names\[i\] \(string\) .* sent on a channel`
		all = append(all, p.x, 1, p.y) // want `boxing p.x and p.y allocates up to 2 objects on every iteration because they are stored in a slice by append`
		sink = names                   // want `convert names on the first iteration`
	}
	return all
}

func Free(points []point, colors []color, m map[any]bool) {
	label := "label"
	for i := range points {
		sink = &points[i]
		sink = i & 0x7f
		sink = uint(i) % 100
		sink = uint64(i) >> 56
		sink = label
		sink = point{1, 2, 3}
		sink = colors[i]
		m[&points[i]] = inspect(points[i]) || m[i] || sink == points[i]
	}
}

func Calls(pool *sync.Pool, log *slog.Logger, w io.Writer, bufs [][]byte) error {
	for i, buf := range bufs {
		pool.Put(buf)             // want `put back the pointer that Get returned, if that can be passed along \(boxing/argument\)`
		log.Debug("put", "i", i)  // want `test the level before the call, if it is usually off \(boxing/variadic\)`
		log.Info("put", "i", i)   // want `use LogAttrs`
		fmt.Fprintln(w, len(buf)) // want `passed to fmt.Fprintln \(boxing/variadic\)$`
		if len(buf) == 0 {
			sink = i // want `boxing/store`
			return errors.New("empty")
		}
	}
	return nil
}

//perflint:hot
//go:noinline
func Result(p point) any {
	return p // want `because it is returned \(boxing/result\)`
}

func Generic[T any](xs []T) {
	for _, x := range xs {
		sink = x // depends on T
	}
}

func keepAll[T any](xs []T) {
	for _, x := range xs {
		sink = x // want `boxing x \(T, unless that is a pointer type\) allocates on every iteration`
	}
}

func Instances(ps []*point, names []string) {
	Generic(ps)
	keepAll(ps)
	keepAll(names)
}
