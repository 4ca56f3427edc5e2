package tune

import (
	"compress/gzip"
	"io"
)

var response struct{ body *gzip.Writer }

func Compressed() bool {
	response.body = gzip.NewWriter(io.Discard)
	response.body.Write(input)
	return response.body.Close() == nil
}
