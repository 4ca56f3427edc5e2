package tune

type deep interface{ depth() int }

type level struct{ outer, inner int }

func (f level) depth() int { return f.outer + f.inner }

var measureDepth = deep.depth

func PointerInBox() (n int) {
	for i := range words {
		n += measureDepth(level{rounds, i})
	}
	return n
}
