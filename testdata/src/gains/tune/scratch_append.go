package tune

var runes = make([]rune, 0, 100)

func AppendedRunes() int {
	runes = append(runes[:0], []rune(line)...)
	return len(runes)
}
