package tune

func Visitor() int {
	sum := 0
	unknown.Walk(func(n int) { sum += n })
	return sum
}
