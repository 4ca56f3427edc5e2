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
