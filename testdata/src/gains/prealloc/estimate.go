package prealloc

import "strings"

func Tokens() []string {
	var tokens []string
	for token := range strings.FieldsSeq(sentence) {
		tokens = append(tokens, token)
	}
	return tokens
}
