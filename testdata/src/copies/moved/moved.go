package moved

type record struct {
	id    int
	marks [64]int
}

var kept *int

// Either r can be a pointer or old can be declared in the branch, but not both.
func advance(rs []record, i int) int {
	r := rs[0]
	mark := r.marks[i]
	old := &[]int{r.id}
	rs[0].id++
	if mark > 0 {
		kept = &(*old)[0]
	}
	return mark
}
