package profile

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/is"
)

// A home is where a function of a profile stands in today's source.
type home struct {
	presence presence
	file     string // absolute; the folder is right even if the function is gone
	decl     *decl
}

// presence is what the modules have of a function in a profile.
type presence uint8

const (
	foreign presence = iota
	gone
	present
)

func (h home) isTest() bool { return is.TestFileName(h.file) }

// homeFinder returns a function that finds each home once.
func (s *Set) homeFinder() func(*function) home {
	homes := map[*function]home{}
	return func(fn *function) home {
		h, ok := homes[fn]
		if !ok {
			h = s.homeOf(fn)
			homes[fn] = h
		}
		return h
	}
}

func (s *Set) homeOf(fn *function) home {
	base := path.Base(fn.file)
	// Wrappers, assembly and what cgo makes up have no declaration to compare with.
	if fn.runtime || path.Ext(base) != ".go" || strings.HasPrefix(base, "_cgo_") {
		return home{}
	}
	dir := s.dirOf(fn)
	if dir == "" {
		return home{}
	}
	file := filepath.Join(dir, base)
	if d := sourceOf(file).declaration(fn); d != nil {
		return home{present, file, d}
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return home{}
	}
	for _, entry := range entries { // the function may have moved to another file
		if other := filepath.Join(dir, entry.Name()); filepath.Ext(other) == ".go" {
			if d := sourceOf(other).declaration(fn); d != nil && d.name == fn.name {
				return home{present, other, d}
			}
		}
	}
	if fn.literal != "" && strings.Contains(fn.name, ".") {
		return home{} // a library's literal, named after the caller that it was inlined into
	}
	return home{gone, file, nil}
}

// declaration returns the function of s that fn is, or is a literal in, or nil.
func (s *source) declaration(fn *function) *decl {
	inMain := fn.pkg == "main" && fn.literal == "" // a literal takes the package of a caller that inlined it
	if s.pkgName == "" || inMain && s.pkgName != "main" {
		return nil
	}
	if d := s.named(fn.name); d != nil || fn.literal == "" {
		return d
	}
	if i := slices.IndexFunc(s.decls, func(d *decl) bool { return strings.HasSuffix(fn.name, "."+d.name) }); i >= 0 {
		return s.decls[i]
	}
	return nil
}

// An ownership assigns the heap samples of a file to the modules' own lines: each to the innermost
// one, however deep in a library the object was made. Tests own nothing.
type ownership struct {
	lines map[*line][]ownedTrace
	total tally
}

type ownedTrace struct {
	*trace
	callee *function // that the line called, or nil if the line itself allocates
}

func (s *Set) findOwners() []*ownership {
	modules, owners := fmt.Sprint(s.modules), make([]*ownership, len(s.files))
	for i, f := range s.files {
		known, ok := f.ownerships.Load(modules)
		if !ok {
			known, _ = f.ownerships.LoadOrStore(modules, s.findOwnership(f))
		}
		owners[i] = known.(*ownership)
	}
	return owners
}

func (s *Set) findOwnership(f *file) *ownership {
	o := &ownership{lines: map[*line][]ownedTrace{}, total: tally{}}
	homeOf := s.homeFinder()
	for _, t := range f.traces {
		if t.values[CPUTime] > 0 {
			continue
		}
		i := slices.IndexFunc(t.stack, func(l *line) bool { return homeOf(l.fn).presence != foreign })
		if i < 0 || homeOf(t.stack[i].fn).isTest() {
			continue
		}
		owned := ownedTrace{trace: t}
		if i > 0 && !t.stack[i-1].fn.runtime {
			owned.callee = t.stack[i-1].fn
		}
		o.lines[t.stack[i]] = append(o.lines[t.stack[i]], owned)
		o.total.add(t.benchmark, t.values)
	}
	return o
}

// leastOwned keeps a stray object from being hot where the modules allocate next to nothing.
const leastOwned = 0.01

func (s *Set) findBase() tally {
	base := tally{}
	for _, o := range s.owners() {
		base.merge(o.total)
	}
	for b, total := range s.total {
		base[b] = values{
			CPUTime: total[CPUTime],
			Objects: max(base[b][Objects], leastOwned*total[Objects]),
			Bytes:   max(base[b][Bytes], leastOwned*total[Bytes]),
		}
	}
	return base
}
