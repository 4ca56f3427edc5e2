package escape

func Objects(ids []int) (all []*key, rows [][]int) {
	for _, id := range ids {
		all = append(all, &key{a: id}) // want `^&key{...} is allocated on every iteration because .*; make one \[\]key for the whole loop and point into it, if each may keep the memory of the others alive \(escape/batch\)$`
		if id > 0 {
			k := key{b: id} // want `; point into a \[\]key that serves many iterations, if each .* \(escape/variable\)$`
			all = append(all, &k)
		}
		rows = append(rows, []int{id, id}) // want `; cut it from a larger slice`
		total += (&key{a: id}).sum()
	}
	return all, rows
}

func Pieces(data []byte, next func() []byte) (names []string) {
	for i := 0; i+4 < len(data); i += 4 {
		names = append(names, string(data[i:i+4])) // want `; convert data before the loop and slice that string, if each`
	}
	for i := range 4 {
		data[i]++
		names = append(names, string(data[:4])) // want `; write the bytes to one strings.Builder`
	}
	return names
}

type tree struct {
	root  *key
	stack []int
	names map[string]int
}

// The tree is a value in a map, and no object.
func Trees() map[int]tree {
	return map[int]tree{1: {root: &key{}}}
}

func NewTree(n int) *tree {
	t := &tree{
		root:  &key{}, // want `^&key{} is allocated apart from the tree that holds it.*; allocate both as fields of one struct, if each .* \(escape/part\)$`
		names: map[string]int{},
	}
	t.stack = make([]int, 0, 8) // want `escape/part`
	if n > 0 {
		t.root = new(key)
	}
	t.stack = make([]int, n)
	return t
}

//go:noinline
func Results(n int) (*key, []int, index) {
	k := &key{a: n}       // want `^&key{...} is allocated on the heap on every call because it is returned; let Results only allocate it and call a function that fills it, if .* \(escape/result\)$`
	all := make([]int, n) // want `; add a form of Results that appends to a slice, if`
	return k, all, nil
}

func InlinedResult(n int) *key { return &key{a: n} }

func Temporaries(ids []int) int {
	seen := make(map[int]bool, len(ids)) // want `^make\(map\[int\]bool, len\(ids\)\) \(unless it fits 8 entries\) is allocated on the heap .*; reuse one from a sync.Pool, if it is usually larger \(escape/temporary\)$`
	small := make([]int, 4)
	for _, id := range ids {
		marks := make([]int, id) // want `unless it fits 32 B.*; declare one before the loop`
		seen[id] = marks[0] == small[0]
	}
	return len(seen)
}

func SizedByVariable(i int) byte {
	fitting, larger := 32, 33
	a := make([]byte, fitting)
	b := make([]byte, larger) // want `unless it fits 32 B`
	return a[i] + b[i]
}

func Variadic(call func(...string), name string) {
	call(name, name) // want `^the argument slice of call [^;]*$`
}

func Chunked(ids []int) (all []*key, chunks [][]key) {
	var free []key
	for range ids {
		if len(free) == 0 {
			free = make([]key, 32)
			chunks = append(chunks, free)
		}
		all, free = append(all, &free[0]), free[1:]
	}
	return all, chunks
}

func Nested(rows [][]int) (all []*key) {
	for _, row := range rows {
		for _, id := range row {
			all = append(all, &key{a: id}) // want `that serves many iterations of the outer loop too`
		}
	}
	return all
}

//go:noinline
func TakesRoom(n int, room []byte) (b []byte) {
	if len(room) >= n {
		b = room[:n]
	} else {
		b = make([]byte, n)
	}
	return b
}

func LongestRun(ids []int) (longest int) {
	var run []int
	for _, id := range ids {
		longest = max(longest, len(run))
		run = []int{id, id} // want `append its elements to run\[:0\] instead`
	}
	return longest
}
