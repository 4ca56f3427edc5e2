package incremental

import (
	"iter"
	"maps"
	"slices"
	"strings"
)

// A set holds the IDs of Decls, or names.
type set map[string]bool

func (s set) has(member string) bool { return s[member] }

func (s set) add(members []string) {
	for _, member := range members {
		s[member] = true
	}
}

func (s set) remove(members []string) {
	for _, member := range members {
		delete(s, member)
	}
}

// A graph finds Decls by ID and by what they define.
type graph struct {
	decls    map[string]*Decl
	definers map[string]*Decl

	cycles map[*Decl]*cycle // as far as they were asked for
	stack  []*Decl          // of the search for them
}

func newGraph(files []*File) *graph {
	size := (&Record{Files: files}).Size()
	g := &graph{decls: make(map[string]*Decl, size), definers: make(map[string]*Decl, size)}
	for _, f := range files {
		for _, d := range f.Decls {
			g.add(d)
		}
	}
	return g
}

func (g *graph) clone() *graph {
	return &graph{decls: maps.Clone(g.decls), definers: maps.Clone(g.definers)}
}

// add adds d, or puts it in the place of its last version.
func (g *graph) add(d *Decl) {
	g.decls[d.ID], g.cycles = d, nil
	for _, name := range d.Defines {
		g.definers[name] = d
	}
}

func (g *graph) remove(d *Decl) {
	delete(g.decls, d.ID)
	for _, name := range d.Defines {
		delete(g.definers, name)
	}
	g.cycles = nil
}

// referents visits the Decls that d refers to.
func (g *graph) referents(d *Decl) iter.Seq[*Decl] {
	return func(yield func(*Decl) bool) {
		for _, name := range d.Refs {
			if referent := g.definers[name]; referent != nil && !referent.Skipped && !yield(referent) {
				return
			}
		}
	}
}

// indexBy indexes the Decls of files by some names that each has.
func indexBy(files []*File, names func(*Decl) []string) map[string][]*Decl {
	index := map[string][]*Decl{}
	for _, f := range files {
		for _, d := range f.Decls {
			for _, name := range names(d) {
				index[name] = append(index[name], d)
			}
		}
	}
	return index
}

func lastWord(name string) string { return name[strings.LastIndexByte(name, ' ')+1:] }

func isMethod(name string) bool { return strings.Contains(name, " ") }

// A cycle holds Decls that all lead to each other, or else just one.
type cycle struct {
	members []*Decl // nil while the search is among them
	low     int     // meanwhile, the first position on the stack that the Decl leads to
}

// cycleOf returns the cycle of d, which it finds by Tarjan's algorithm.
func (g *graph) cycleOf(d *Decl) *cycle {
	if c := g.cycles[d]; c != nil {
		return c
	}
	if g.cycles == nil {
		g.cycles = map[*Decl]*cycle{}
	}
	start := len(g.stack)
	c := &cycle{low: start}
	g.cycles[d], g.stack = c, append(g.stack, d)
	for referent := range g.referents(d) {
		if other := g.cycleOf(referent); other.members == nil {
			c.low = min(c.low, other.low)
		}
	}
	if c.low == start {
		c.members, g.stack = slices.Clone(g.stack[start:]), g.stack[:start]
		for _, member := range c.members {
			g.cycles[member] = c
		}
	}
	return c
}
