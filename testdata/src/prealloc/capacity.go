package prealloc

type numbers []int

func (n numbers) room() int { return cap(n) }

func fork(xs []int) (a, b []int)      { return append(xs, 1), append(xs, 2) }
func forkLater(xs []int) (a, b []int) { return fork(xs) }

func capacityShows(xs []int) (int, []int, []int) {
	var byMethod numbers
	var resliced, renamed, handedOn, widened []int
	for _, x := range xs {
		byMethod = append(byMethod, x)
		resliced = append(resliced, x)
		renamed = append(renamed, x)
		handedOn = append(handedOn, x)
		widened = append(widened, x)
	}
	rest := renamed[1:]
	forked, _ := forkLater(handedOn)
	return byMethod.room() + cap(resliced[0:]) + cap(rest), forked, widened[:0:4]
}

func groupsOrFails(words []string) map[string][]int {
	groups := map[string][]int{}
	for i, w := range words {
		if w == "" {
			panic("empty")
		}
		groups[w] = append(groups[w], i) // the slices grow, and the map may have few keys
	}
	return groups
}

func dividesByZero(n int) []int {
	out := []int{}
	for i := range n {
		out = append(out, 9/(3-i)) // want `prealloc/slice`
	}
	return out
}

func rangesOverItself(xs []int) (sum int) {
	var work []int
	for _, x := range xs {
		work = append(work, x)
	}
	for i, x := range work {
		work = append(work, 0)
		work[i+1]++
		sum += x
	}
	return sum
}
