package prealloc

func index(words []string) map[string]int {
	at := map[string]int{}
	for i, w := range words {
		at[w] = i // want `unless many keys repeat`
	}
	return at
}

func doubled(l *list, m map[int]int) map[int]int {
	var out = make(map[int]int)
	if l == nil {
		return nil
	}
	for _, x := range l.items {
		out[x] = 2 * m[x] // want `len\(l.items\)`
	}
	return out
}

func arguments(name, path string) []string {
	var args []string
	args = append(args, "run") // want `append reallocates args 2 times on every call because its elements are added one by one; write them in one slice literal \(prealloc/literal\)`
	args = append(args, "-name", name)
	args = append(args, "-in", path)
	return args
}

func lists(a, b []int) []list {
	all := []list{{name: "none"}}
	all = append(all, list{name: "the first of the two", items: a}) // want `prealloc/literal`
	all = append(all, list{
		name:  "second",
		items: b,
	})
	return all
}

func orderMatters(s string, change func(*string) string) []string {
	var out []string
	out = append(out, s, s, s) // want `prealloc/literal`
	out = append(out, change(&s), "")
	return out
}

func commented(s string) []string {
	var out []string
	out = append(out, s, s, s) // want `prealloc/literal`
	// The end mark.
	out = append(out, "", "")
	return out
}

func copied(m map[string]int) map[string]int {
	out := map[string]int{}
	for key, n := range m {
		out[key] = -n // want `entries; create it with make\(map\[string\]int, len\(m\)\)`
	}
	return out
}

func lateConversion(field func() []byte) []string {
	out := []string{"v1"}
	out = append(out, string(field())) // want `one by one \(`
	out = append(out, string(field()))
	return out
}
