package tune

var lastValues []string

//go:noinline
func require(values []string) { lastValues = values }

func SlicesInLoop() int {
	for _, word := range words {
		require([]string{word})
	}
	return len(lastValues)
}
