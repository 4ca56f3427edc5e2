package tune

type lexer struct {
	rest []byte
}

//go:noinline
func (l *lexer) next() string {
	token := l.rest[:4]
	l.rest = l.rest[4:]
	return string(token)
}

func Tokens() string {
	l := lexer{rest: input}
	for len(l.rest) >= 4 {
		keptText = l.next()
	}
	return keptText
}
