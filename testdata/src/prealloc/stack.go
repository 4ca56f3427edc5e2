package prealloc

func largeTable(wanted bool) []int {
	if !wanted {
		return nil
	}
	var table []int
	for i := range 4096 {
		table = append(table, i*i) // want `unless most calls do not get here`
	}
	return table
}

type visitor interface{ visit([]string) int }

type forwarder struct{ next visitor }

func (r forwarder) visit(words []string) int {
	var long []string
	for _, w := range words {
		if len(w) > 3 {
			long = append(long, w) // want `the recursion is deep`
		}
	}
	return len(long) + r.next.visit(words)
}

func inLiteral(words []string) int {
	var walk func(int) int
	walk = func(depth int) int {
		room := make([]byte, depth) // want `the recursion is deep`
		return copy(room, words[0]) + walk(depth-1)
	}
	return walk(3)
}
