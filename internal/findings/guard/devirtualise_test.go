package guard_test

import (
	"strings"
	"testing"
)

func TestDevirtualised(t *testing.T) {
	const code = `package m

type source interface{ Next() *int }

type counter struct{ n int }

//go:noinline
func (c *counter) Next() *int { return new(c.n) }

//go:noinline
func (c *counter) Other() *int { return new(c.n) }

type list []interface{ Len() int }

//go:noinline
func (l list) drain() { for _, s := range l { total += s.Len() } }

var (
	kept  *int
	total int
)

func Hot(s source, c *counter, all list) {
	kept = (s).Next()
	all.drain()
}
`
	const call = "kept = (s).Next()"
	testEdits(t, code, []edit{
		{"beside the interface", []string{call, call + "; kept = c.Next()"}, `^new allocation: `},
		{"another method", []string{call, "kept = c.Other()"}, `^new allocation: `},
		{"directly in a loop", []string{call, "for range all { kept = c.Next() }"}, `^new allocation: `},

		{"called directly", []string{call, "kept = c.Next()"}, ""},
		{"interface made concrete", []string{
			"type source interface{ Next() *int }", "type source struct{}\n//go:noinline\nfunc (source) Take() *int { return new(int) }",
			call, "kept = s.Take()",
		}, ""},
		{"loop moved from a callee", []string{"all.drain()", "for _, s := range all { total += s.Len() }"}, ""},
	})
}

// TestBaselineWithoutOpaqueCalls wants old code to stay old for a baseline that lists no call of unknown code.
func TestBaselineWithoutOpaqueCalls(t *testing.T) {
	const code = `package m
var total int
//go:noinline
func drain(all []interface{ Len() int }) { for _, s := range all { total += s.Len() } }
func Hot(all []interface{ Len() int }) { drain(all) }
`
	m := newModule(t, code, "[heat]\nfile = 'heat'")
	for _, message := range m.against([]byte("perflint baseline v1\n"), m.analyse(nil)) {
		if strings.HasPrefix(message, "new ") { // the plain finding in drain is not accepted, and may be shown
			t.Errorf("got %q", message)
		}
	}
}
