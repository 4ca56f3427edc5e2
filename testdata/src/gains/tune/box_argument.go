package tune

import "fmt"

//go:noinline
func width(value any) int {
	switch v := value.(type) {
	case string:
		return len(v)
	}
	return len(fmt.Sprint(value))
}

func TypedArgument() int { return width(line) }
