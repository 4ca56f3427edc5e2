package tune

import "example.com/names"

var zone = "example.org"

func UsualAnswer() bool {
	return names.IsBelow(host, zone)
}
