package prealloc

type width int

var widest []width

func returnedIfLong(words []string) []width {
	var out []width
	for _, w := range words {
		out = append(out, width(len(w))) // want `unless it is often dropped with only a few elements`
	}
	if len(out) < 5 {
		return nil
	}
	return out
}

func storedIfLonger(words []string) {
	out := []width{}
	for _, w := range words {
		out = append(out, width(len(w))) // want `unless it often gets more than that`
	}
	if len(out) > len(widest) {
		widest = out
	}
}
