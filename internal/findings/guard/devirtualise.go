package guard

import (
	"slices"
	"strings"
)

// pairDevirtualised pairs each call through an interface that is gone with the direct call of the method that took
// its place, and drops the costs that this leads to. They have come into view, but need not be new.
func (u *unpaired) pairDevirtualised() {
	var calls []*item
	seen := map[*item]bool{}
	for _, it := range u.now {
		for ; it != nil && !seen[it]; it = it.caller {
			if seen[it] = true; it.Class == call && it.Origin != standard {
				calls = append(calls, it)
			}
		}
	}
	direct := unpaired{slices.DeleteFunc(slices.Clone(u.before), func(it *item) bool { return it.Class != unknown }), calls}
	noOftener := func(before, now *item) bool { return now.Loops <= before.Loops }
	direct.pair(sameMethod, noOftener)
	direct.pair(sameReceiverAndResult, func(before, now *item) bool { return now.Result != "" && noOftener(before, now) })
	u.now = slices.DeleteFunc(u.now, (*item).wasBehindInterface)
	u.dropPaired()
}

// wasBehindInterface reports whether it, or a call that leads to it, has replaced a call through an interface.
func (it *item) wasBehindInterface() bool {
	for ; it != nil; it = it.caller {
		if it.partner != nil && it.partner.Class == unknown {
			return true
		}
	}
	return false
}

// method splits the callee of c before its last name.
func (c *Cost) method() (receiver, name string) {
	i := strings.LastIndexByte(c.Target, '.') + 1
	return c.Target[:i], c.Target[i:]
}

func sameMethod(it *item) key {
	_, name := it.method()
	return key{target: name}
}

// sameReceiverAndResult is for an interface that has become a concrete type, whose methods may have new names.
func sameReceiverAndResult(it *item) key {
	receiver, _ := it.method()
	return key{target: receiver, subject: it.Result}
}
