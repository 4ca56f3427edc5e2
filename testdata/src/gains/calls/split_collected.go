package calls

import "strings"

func Collected() []string {
	var names []string
	for name := range strings.SplitSeq(line, ",") {
		names = append(names, name)
	}
	return names
}
