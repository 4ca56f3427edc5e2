package tune

import "net/http"

var header = http.Header{}

func Header() int {
	header.Set("Content-Type", "text/plain")
	return len(header)
}
