package calls

import "regexp"

var assignment = regexp.MustCompile(`^(\w+)=(\w+)$`)

func TwoGroups() int {
	m := assignment.FindStringSubmatch("mode=fast")
	if m == nil {
		return 0
	}
	return len(m[1]) + len(m[2])
}
