// Package rules has a constructor that keeps its argument in its result.
package rules

type Rule struct {
	Names []string
	Count int
}

//go:noinline
func New(names []string) (*Rule, error) { return &Rule{names, len(names)}, nil }

var values = map[any]any{}

//go:noinline
func Set(key any, value ...any) { values[key] = value[0] }
