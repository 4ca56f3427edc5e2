package boxing

//go:noinline
func locate(n int) any { return point{n, n} }

func Returned() int { return locate(rounds).(point).x }
