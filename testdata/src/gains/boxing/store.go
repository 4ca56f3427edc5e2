package boxing

var points [100]any

func Elements() int {
	for i := range points {
		points[i] = point{i, rounds}
	}
	return points[7].(point).x
}
