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

// A graph finds Decls by ID and by what they define.
type graph struct {
	decls    map[string]*Decl
	definers map[string]*Decl
}

func newGraph(files []*File) *graph {
	size := (&Record{Files: files}).Size()
	g := &graph{make(map[string]*Decl, size), make(map[string]*Decl, size)}
	for _, f := range files {
		for _, d := range f.Decls {
			g.decls[d.ID] = d
			for _, name := range d.Defines {
				g.definers[name] = d
			}
		}
	}
	return g
}

// referrers indexes decls by what they refer to.
func referrers(decls []*Decl) map[string][]*Decl {
	index := make(map[string][]*Decl, len(decls))
	for _, d := range decls {
		for _, name := range d.Refs {
			index[name] = append(index[name], d)
		}
	}
	return index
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
	users, seen := referrers(g.below(d, nil)), set{}
	var climb func(*Decl)
	climb = func(d *Decl) {
		for _, name := range d.Defines {
			for _, user := range users[name] {
				if !seen[user.ID] {
					seen[user.ID], cycle = true, append(cycle, user)
					climb(user)
				}
			}
		}
	}
	climb(d)
	return cycle
}
