package tune

import "example.com/names"

func ForeignReset() int {
	d := names.NewDigest()
	d.Add(line)
	return d.Sum()
}
