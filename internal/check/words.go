package check

import (
	"fmt"
	"strings"

	"github.com/perflint/perflint/internal/finding"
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

// Allocating prices heap objects that have the given size in all, by the figures in docs/model.md.
func Allocating(objects int, bytes int64) finding.Price {
	return finding.Price{Nanos: 14*float64(objects) + 0.4*float64(bytes), Allocs: objects, Bytes: bytes}
}
