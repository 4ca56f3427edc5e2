package prealloc

var lastInvocation *invocation

type invocation struct{ args []string }

//go:noinline
func (c *invocation) add(arg string) { c.args = append(c.args, arg) }

func ArrayInOwner() int {
	c := new(invocation)
	lastInvocation = c
	c.add(name)
	c.add(name)
	return len(c.args)
}
