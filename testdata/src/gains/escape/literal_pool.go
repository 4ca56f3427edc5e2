package escape

import "strconv"

//go:noinline
func PooledLine() int {
	line := make([]byte, 0, 256)
	n, _ := unknown.Write(strconv.AppendInt(line, int64(rounds), 10))
	return n
}
