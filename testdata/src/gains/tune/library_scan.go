package tune

import "fmt"

var dimensions = "640x480"

func Scanned() int {
	var width, height int
	fmt.Sscanf(dimensions, "%dx%d", &width, &height)
	return width * height
}
