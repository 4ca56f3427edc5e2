package tune

import "bytes"

func Longer() int {
	name := make([]byte, 0, 16)
	for _, c := range input {
		if c != ',' {
			name = append(name, c)
		}
	}
	return bytes.IndexByte(name, 'z')
}
