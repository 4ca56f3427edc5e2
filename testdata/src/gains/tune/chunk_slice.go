package tune

type call struct {
	args  []int
	outer *call
}

type compiler struct {
	calls [100]call
}

//go:noinline
func (c *compiler) emit(i int) {
	c.calls[i] = call{args: []int{i, i + 1}}
}

var program compiler

func ShortSlices() int {
	for i := range program.calls {
		program.emit(i)
	}
	return program.calls[7].args[1]
}
