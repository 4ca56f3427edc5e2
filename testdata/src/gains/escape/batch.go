package escape

var (
	requests [100]*request
	words    [100]string
	text     = make([]byte, 800)
)

func Objects() int {
	for i := range requests {
		requests[i] = &request{id: i}
	}
	return requests[7].id
}

func Pieces() string {
	for i := range words {
		words[i] = string(text[8*i : 8*i+8])
	}
	return words[7]
}
