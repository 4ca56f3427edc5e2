// Package names stands for a library in another module.
package names

import (
	"maps"
	"slices"
	"strings"
)

//go:noinline
func Labels(name string) []string { return strings.Split(name, ".") }

func IsBelow(name, zone string) bool {
	own, others := Labels(name), Labels(zone)
	return len(own) > len(others) && slices.EqualFunc(own[len(own)-len(others):], others, strings.EqualFold)
}

type Query struct {
	ID      int
	Labels  []string
	Options map[string]string
}

//go:noinline
func (q *Query) Copy() *Query { return &Query{q.ID, slices.Clone(q.Labels), maps.Clone(q.Options)} }
