package tune

import "io"

var limited = new(io.LimitedReader)

func Copy() int64 {
	body.Reset(line)
	*limited = io.LimitedReader{R: body, N: 1 << 20}
	n, _ := io.Copy(unknown, limited)
	return n
}
