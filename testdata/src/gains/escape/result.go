package escape

//go:noinline
func count(n int) int { return n + 1 }

func parse(n int) *request {
	r := new(request)
	r.id, r.body[0] = count(n), count(n)
	return r
}

func Wrapper() int { return parse(rounds).id }

func digits(n int) []int {
	all := make([]int, 0, 8)
	return append(all, count(n), count(n))
}

func Appending() int { return digits(rounds)[1] }
