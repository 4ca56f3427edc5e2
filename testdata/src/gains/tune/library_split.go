package tune

import "bytes"

func Pieces() string {
	pieces := bytes.SplitN(input, []byte(","), rounds)
	return string(pieces[rounds/50][:1])
}
