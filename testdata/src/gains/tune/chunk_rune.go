package tune

import "unicode/utf8"

func OneCharacter() string {
	r, _ := utf8.DecodeRuneInString(line)
	keepCharacter(r)
	return keptText
}

func keepCharacter(r rune) { keptText = string(r) }
