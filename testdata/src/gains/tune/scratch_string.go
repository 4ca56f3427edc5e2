package tune

import "errors"

//go:noinline
func initial(text string) (byte, error) {
	if text[0] == 0 {
		return 0, errors.New(text)
	}
	return text[0], nil
}

func TakesBytes() byte {
	c, _ := initial(string(input))
	return c
}
