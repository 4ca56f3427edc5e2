package tune

type sorter struct{ consumer }

//go:noinline
func (s sorter) sort(keys []string) { s.Sort(keys) }

func Keys() string {
	keys := make([]string, 0, len(words))
	keys = append(keys, words...)
	sorter{unknown}.sort(keys)
	return keys[0]
}
