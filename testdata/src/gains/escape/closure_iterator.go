package escape

import "iter"

type ring struct{ slots []int }

func (r *ring) each(yield func(int) bool) {
	for _, v := range r.slots {
		if !yield(v) {
			return
		}
	}
}

func (r *ring) values() iter.Seq[int] { return r.each }

var three = &ring{[]int{1, 2, 3}}

func Iterator() (sum int) {
	for v := range three.values() {
		sum += v
	}
	return sum
}
