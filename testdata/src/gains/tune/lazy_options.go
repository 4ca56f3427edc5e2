package tune

type limits struct{ least, most int }

//go:noinline
func span(options ...func(*limits)) int {
	l := limits{most: rounds}
	for _, option := range options {
		option(&l)
	}
	return l.most - l.least
}

func NoOptions() int { return span() }
