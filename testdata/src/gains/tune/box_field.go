package tune

type instruction struct {
	operand any
}

var code [1]instruction

func TypedField() int {
	code[0] = instruction{operand: 10 * rounds}
	return code[0].operand.(int)
}
