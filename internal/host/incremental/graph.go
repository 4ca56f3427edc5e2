package incremental

import "strings"

// A set holds the IDs of Decls, or names.
type set map[string]bool

func (s set) has(member string) bool { return s[member] }

func (s set) add(members []string) {
	for _, member := range members {
		s[member] = true
	}
}

// A graph finds Decls by what they define and by what they refer to.
type graph struct {
	decls     map[string]*Decl // by ID
	definers  map[string]*Decl
	referrers map[string][]*Decl
}

func newGraph(files []*File) *graph {
	g := &graph{map[string]*Decl{}, map[string]*Decl{}, map[string][]*Decl{}}
	for _, f := range files {
		for _, d := range f.Decls {
			g.decls[d.ID] = d
			for _, name := range d.Defines {
				g.definers[name] = d
			}
			for _, name := range d.Refs {
				g.referrers[name] = append(g.referrers[name], d)
			}
		}
	}
	return g
}

func lastWord(name string) string { return name[strings.LastIndexByte(name, ' ')+1:] }

func isMethod(name string) bool { return strings.Contains(name, " ") }

// below returns d and all that it refers to, however indirectly, but for what is in known.
func (g *graph) below(d *Decl, known set) []*Decl {
	var found []*Decl
	seen := set{}
	var visit func(*Decl)
	visit = func(d *Decl) {
		if d == nil || d.Skipped || known[d.ID] || seen[d.ID] {
			return
		}
		seen[d.ID], found = true, append(found, d)
		for _, name := range d.Refs {
			visit(g.definers[name])
		}
	}
	visit(d)
	return found
}

// cycleOf returns the Decls that d refers to and that refer back to it, however indirectly.
func (g *graph) cycleOf(d *Decl) (cycle []*Decl) {
	reached := set{}
	for _, member := range g.below(d, nil) {
		reached[member.ID] = true
	}
	var climb func(*Decl)
	climb = func(d *Decl) {
		for _, name := range d.Defines {
			for _, referrer := range g.referrers[name] {
				if reached[referrer.ID] {
					reached[referrer.ID], cycle = false, append(cycle, referrer)
					climb(referrer)
				}
			}
		}
	}
	climb(d)
	return cycle
}
