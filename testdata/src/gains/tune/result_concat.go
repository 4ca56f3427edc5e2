package tune

//go:noinline
func quoted(s string) string { return "'" + s + "'" }

func Concatenated() string {
	return "name=" + quoted(words[0])
}
