package tune

type scope struct {
	names map[string]int
}

//go:noinline
func (s *scope) declare(name string, n int) {
	s.names[name] = n
}

func FewEntries() int {
	s := &scope{names: make(map[string]int, 4)}
	kept = s
	for i, word := range words[:3] {
		s.declare(word, i)
	}
	return len(s.names)
}
