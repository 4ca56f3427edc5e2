package prealloc

func Extended() []int {
	all := make([]int, len(numbers))
	copy(all, numbers)
	all = append(all, 1)
	return all
}
