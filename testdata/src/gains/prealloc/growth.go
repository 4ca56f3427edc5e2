package prealloc

type recorder struct{ events []int }

func (r *recorder) add(event int) { r.events = append(r.events, event) }

func InField() []int {
	r := &recorder{}
	for _, n := range numbers {
		r.add(n)
	}
	return r.events
}

func Options() []string {
	var args []string
	if name != "" {
		args = append(args, "-name", name, "-v")
	}
	if len(numbers) > 0 {
		args = append(args, "-in", name, "-out", name)
	}
	return args
}
