package prealloc

var (
	numbers = make([]int, 100)
	name    = "report"
)
