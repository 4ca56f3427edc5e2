package submatch

import "regexp"

var pair = regexp.MustCompile(`(\w+)=(\w+)`)

func split(s string) (key, value string) {
	m := pair.FindStringSubmatch(s) // want `FindStringSubmatch allocates a slice of strings that is not kept`
	if m == nil {
		return "", ""
	}
	return m[1], m[2]
}

func total(lines []string) (n int) {
	for _, line := range lines {
		if m := pair.FindStringSubmatch(line); len(m) > 2 { // want `FindStringSubmatch allocates`
			for _, group := range m[1:] {
				n += len(group) + len(m[2])
			}
		}
	}
	return n
}

func oneGroup(s string) string {
	m := pair.FindStringSubmatch(s)
	return m[1]
}

func kept(s string) (string, []string) {
	m := pair.FindStringSubmatch(s)
	return m[2], m[1:]
}

func addressed(s string) *string {
	m := pair.FindStringSubmatch(s)
	return &m[2]
}

func captured(s string) func() string {
	m := pair.FindStringSubmatch(s)
	return func() string { return m[2] }
}
