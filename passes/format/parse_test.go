package format

import (
	"fmt"
	"strings"
	"testing"
)

// FuzzParse checks that fmt reads an accepted format as the same steps.
func FuzzParse(f *testing.F) {
	for _, format := range []string{"", "%s:%d", "100%%", "%", "%%%", "%%d", "%5d", "%-10s%02X%0.3f", "%.d", "%100d", "%00d", "%[1]d", "é%q\xff%c", "%é", "%v%t%x", "%!"} {
		f.Add(format)
	}
	f.Fuzz(func(t *testing.T, format string) {
		steps, ok := parse(format)
		if !ok {
			return
		}
		var want strings.Builder
		var operands []any
		for _, s := range steps {
			want.WriteString(s.text)
			if s.letter != 0 {
				want.WriteString("<" + s.verb.String() + ">")
				operands = append(operands, echo{})
			}
		}
		if got := fmt.Sprintf(format, operands...); got != want.String() {
			t.Errorf("fmt reads %q as %q, parse as %q", format, got, &want)
		}
	})
}

// An echo prints the directive that it is given.
type echo struct{}

func (echo) Format(state fmt.State, verb rune) {
	fmt.Fprint(state, "<"+fmt.FormatString(state, verb)+">")
}
