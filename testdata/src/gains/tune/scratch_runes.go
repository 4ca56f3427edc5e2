package tune

//go:noinline
func middle(text []rune) rune { return text[len(text)/2] }

func Runes() rune {
	return middle([]rune(line))
}
