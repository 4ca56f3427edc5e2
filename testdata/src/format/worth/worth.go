// Package worth is checked with default settings.
package worth

import (
	"fmt"
	"strings"
)

func Key(name string, id int) string {
	return fmt.Sprintf("%s:%d", name, id) // want `format/sprintf`
}

func Address(a, b, c int) string {
	return fmt.Sprintf("%d.%d.%d", a, b, c)
}

func Sentence(name string) string { return fmt.Sprintf("%s is not here", name) }

func List(items []string) string { return fmt.Sprintf("[%s]", strings.Join(items, ",")) }

type ID int

func (id ID) String() string { return fmt.Sprintf("#%d", int(id)) }

func Lines(names, out []string) {
	for i, name := range names {
		out[i] = fmt.Sprintf("%s is number %d", name, i) // want `format/sprintf`
	}
}

func Page(names []string) string {
	page := ""
	for _, name := range names {
		page += fmt.Sprintf("<%s>", name) // want `format/concat`
	}
	return page
}
