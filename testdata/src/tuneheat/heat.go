package tuneheat

type node struct{ next *node }

type list struct{ nodes []*node }

func (l *list) clear() { l.nodes = l.nodes[:0] }

func (l *list) warm(next *node) {
	for range 10 {
		l.nodes[0] = l.unmarked(next)
	}
}

func (l *list) unmarked(next *node) *node { return &node{next} }

// A directive has the function examined, but is no evidence.
func (l *list) examined(next *node) *node {
	return &node{next} //perflint:ignore boxing not this one
}

//perflint:hot
func (l *list) hot(next *node) {
	n := &node{next}             // want `tune/chunk`
	l.nodes = append(l.nodes, n) // only a profile can show that this grows
}

//perflint:hot
func (l *list) hotCaller(next *node) { l.hotCallee(next) }

//go:noinline
func (l *list) hotCallee(next *node) {
	l.nodes[0] = &node{next} // want `tune/chunk`
}
