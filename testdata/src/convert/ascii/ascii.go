package ascii

type letter byte

var texts []string

//go:noinline
func keep(r rune, b letter) {
	texts = append(texts, string(r)) // want `string\(r\) allocates a copy.*below 0x80`
	texts = append(texts, string(b)) // want `string\(b\) allocates`
	texts = append(texts, string('a'))
}

//go:noinline
func onStack(r rune, s string) bool { return string(r) == s }

// Its caller may keep the string on the stack.
func inlined(r rune) string { return string(r) }

var percent byte = '%'

// An initializer runs once, and lies in no function.
var layouts = map[byte]string{percent: string(percent)}
