package calls

import "time"

var (
	spare = make([]byte, 0, 128)
	noon  = time.Date(2026, 6, 1, 12, 0, 0, 0, time.UTC)
)

func Time() []byte { return append(spare, noon.Format(time.RFC3339)...) }
