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

type Digest struct{ counts [256]byte }

//go:noinline
func NewDigest() *Digest { return new(Digest) }

func (d *Digest) Reset()       { *d = Digest{} }
func (d *Digest) Add(s string) { d.counts[s[0]]++ }
func (d *Digest) Sum() int     { return int(d.counts['a']) }
