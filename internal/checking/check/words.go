package check

import (
	"fmt"
	"regexp"
	"strings"
)

// List joins names as prose, naming at most three: "a, b and 4 more".
func List(names []string) string {
	const most = 3
	if len(names) > most {
		names = append(names[:most-1:most-1], fmt.Sprintf("%d more", len(names)-most+1))
	}
	if last := len(names) - 1; last > 0 {
		return strings.Join(names[:last], ", ") + " and " + names[last]
	}
	return strings.Join(names, "")
}

var cgoName = regexp.MustCompile(`\(_C2?func_(\w+)\)(\()|\b_C(?:2?func|type|var|macro)_(\w+)`)

// asWritten gives the names that cgo has rewritten their form in the source: C.free for _Cfunc_free.
func asWritten(text string) string {
	if !strings.Contains(text, "_C") {
		return text
	}
	return cgoName.ReplaceAllString(text, "C.$1$2$3")
}
