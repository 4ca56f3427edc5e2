package boxing

var origin = point{1, 2}

//go:noinline
func start() any { return origin }

func Unchanging() int { return start().(point).x }
