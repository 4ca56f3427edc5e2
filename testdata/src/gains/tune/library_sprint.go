package tune

import "fmt"

var operands = []any{line}

func OneOperand() string {
	return fmt.Sprint(operands...)
}
