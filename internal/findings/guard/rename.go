package guard

import (
	"slices"
	"strings"
)

// Renames gives today's names of functions by their earlier ones.
type Renames map[string]string

// Apply returns earlier costs with the names of today.
func (r Renames) Apply(before []Cost) []Cost {
	renamed := slices.Clone(before)
	for i := range renamed {
		c := &renamed[i]
		if name, ok := r[c.Func]; ok {
			c.Func = name
		}
		if helper, ok := c.helper(); ok && r[helper] != "" {
			c.Target = "." + r[helper]
		}
	}
	return renamed
}

// Successors looks for the hot functions that have no costs any more under other names, for want of
// their source. A successor is the only function that is not hot, has each of those costs, and has at
// most one more for each.
func Successors(before, now []Cost) Renames {
	was, is := newVersion(before), newVersion(now)
	renames := Renames{}
	for fn := range was.hot {
		if is.costs[fn] != nil {
			continue
		}
		var candidates []string
		for other, costs := range is.costs {
			if was.costs[other] == nil && !is.hot[other] && continues(was.costs[fn], costs) {
				candidates = append(candidates, other)
			}
		}
		if len(candidates) == 1 {
			renames[fn] = candidates[0]
		}
	}
	return renames
}

func continues(before, now []Cost) bool {
	now = slices.DeleteFunc(slices.Clone(now), func(c Cost) bool { return c.Minor && !c.Reserved })
	if len(now) > 2*len(before) {
		return false
	}
	for _, old := range before {
		i := slices.IndexFunc(now, func(c Cost) bool {
			mayBeRenamed := strings.HasPrefix(c.Target, ".") && strings.HasPrefix(old.Target, ".")
			return c.Class == old.Class && (c.Target == old.Target || mayBeRenamed)
		})
		if i >= 0 {
			now = slices.Delete(now, i, i+1)
		} else if old.Sites > 0 {
			return false
		}
	}
	return slices.ContainsFunc(before, func(c Cost) bool { return c.Sites > 0 })
}
