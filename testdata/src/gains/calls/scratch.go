package calls

import (
	"bytes"
	"time"
)

func CountInTime() int {
	return bytes.Count(noon.AppendFormat(nil, time.RFC3339), data[:1])
}
