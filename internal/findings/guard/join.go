package guard

// MarkEither sets Either in all the costs of one version of a package.
//
//	if long { s = append(s, parts...) } else { s = append(s, text) }
func MarkEither(costs []Cost) {
	type branch struct {
		fn, target, grows string
		class             Class
		side              int32
	}
	on := func(c *Cost, side int32) branch { return branch{c.Func, c.Target, c.Grows, c.Class, side} }
	paid := map[branch]bool{}
	for i := range costs {
		c := &costs[i]
		sides := c.Bypass.Sides
		if c.Sites == 0 || len(sides) == 0 {
			continue
		}
		if c.Bypass.Tests != "" { // or else only a failure can leave it out, on any of its sides
			sides = sides[:1]
		}
		for _, side := range sides {
			paid[on(c, side)] = true
		}
	}
	for i := range costs {
		c := &costs[i]
		if sides := c.Bypass.Sides; len(sides) > 0 && sides[0] > 0 {
			c.Either = paid[on(c, -sides[0])]
		}
	}
}

// joins reports whether now has lost only the test that chose between before and a like cost.
func joins(before, now *item) bool {
	return before.Either && !now.Either && len(before.tests()) <= len(now.tests())+1
}
