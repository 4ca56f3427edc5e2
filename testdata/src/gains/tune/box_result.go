package tune

type word struct{ text []byte }

type decoder struct {
	rest []byte
}

//go:noinline
func (d *decoder) Next() any {
	return word{d.rest[:4]}
}

var stream = decoder{rest: input}

func NextItem() int { return len(stream.Next().(word).text) }
