package tune

type node struct {
	id   int
	next *node
}

type parser struct {
	last *node
}

//go:noinline
func (p *parser) add(id int) {
	p.last = &node{id, p.last}
}

func Nodes() int {
	var p parser
	for i := range rounds {
		p.add(i)
	}
	return p.last.id
}
