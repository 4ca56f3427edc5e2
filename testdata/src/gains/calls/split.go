package calls

import "strings"

var line = "alpha,beta,gamma,delta,epsilon,zeta"

func Range() (n int) {
	for _, part := range strings.Split(line, ",") {
		n += len(part)
	}
	return n
}

func First() string {
	first := strings.Split(line, ",")[0]
	return first
}

func Count() int { return len(strings.Split(line, ",")) }

func TwoParts() int {
	pair := strings.SplitN(line, ",", 2)
	if len(pair) != 2 {
		return 0
	}
	return len(pair[0]) - len(pair[1])
}

func FewParts() string {
	parts := strings.Split(line, ",")
	return parts[len(parts)-2]
}

func Indexed() (n int) {
	for i, part := range strings.Split(line, ",") {
		n += i * len(part)
	}
	return n
}

func Last() string {
	parts := strings.Split(line, ",")
	return parts[len(parts)-1]
}
