package tune

import "unicode/utf8"

func OneCharacter() string {
	r, _ := utf8.DecodeRuneInString(line)
	keptText = string(r)
	return keptText
}
