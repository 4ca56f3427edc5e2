package tune

type lookahead struct{ pending *match }

var ahead lookahead

//go:noinline
func (l *lookahead) next(name string) match {
	m := match{name: name}
	if name == "" {
		l.pending = &m
	}
	return m
}

func RareAddress() string { return ahead.next(line).name }
