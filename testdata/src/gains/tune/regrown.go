package tune

type stack struct{ items []int }

func (s *stack) reset() { s.items = s.items[:0] }

//go:noinline
func (s *stack) push(n int) { s.items = append(s.items, n) }

func Field() int {
	s := stack{}
	for i := range rounds {
		s.push(i)
	}
	return len(s.items)
}
