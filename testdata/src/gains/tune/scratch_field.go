package tune

type exchange struct{ header map[string]int }

var ongoing = new(exchange)

//go:noinline
func (e *exchange) Read() {
	e.header = make(map[string]int)
	e.header[words[0]] = 1
}

func Replaced() int {
	ongoing.Read()
	return len(ongoing.header)
}
