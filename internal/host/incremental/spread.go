package incremental

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/survey"
)

// change puts d in focus because it, or something that it uses, is not what it was.
func (u *Update) change(d *Decl) {
	if d = u.now.decls[d.ID]; d != nil && !d.Skipped {
		u.changed[d.ID], u.focus[d.ID] = true, true
	}
}

func (u *Update) changeUsers(name string) {
	for _, user := range u.users[name] {
		u.change(user)
	}
}

// changeImported changes the users of the imported functions whose facts have changed.
func (u *Update) changeImported() {
	u.next.Imported = maps.Clone(u.old.Imported)
	for name, known := range u.old.Imported {
		if path, local, _ := strings.Cut(name, importMark); u.host.FactsHash(path, local) != known {
			delete(u.next.Imported, name)
			u.changeUsers(name)
		}
	}
}

// spread puts in focus all that can tell a changed declaration from what it was.
func (u *Update) spread() {
	cycles := map[*cycle]bool{}
	for done := (set{}); len(done) < len(u.changed); {
		for id := range u.changed {
			if len(u.changed) > max(len(u.now.decls)/4, 100) { // following each would take longer than analysing all
				u.focusOnAll()
				return
			}
			if !done[id] {
				done[id] = true
				u.spreadFrom(u.now.decls[id], cycles)
			}
		}
	}
	isUnsteady := func(id string) bool { return u.changed[id] || u.now.decls[id] == nil }
	for id, d := range u.now.decls {
		if slices.ContainsFunc(d.Points, isUnsteady) {
			u.focus[id] = true
		}
	}
	u.focusOnRivals()
}

// spreadFrom goes on from d. It adds to the cycles that are changed already.
func (u *Update) spreadFrom(d *Decl, cycles map[*cycle]bool) {
	was := u.before.decls[d.ID]
	if was == nil {
		return // only edited code can use it
	}
	// Recursive functions are solved together, so they see more of each other than facts.
	for _, c := range []*cycle{u.before.cycleOf(was), u.now.cycleOf(d)} {
		if !cycles[c] {
			cycles[c] = true
			for _, member := range c.members {
				u.change(member)
			}
		}
	}
	if d.Outline == "" || d.Outline != was.Outline || d.Head != was.Head {
		u.changeFollowers(was)
	}
	u.focusOnReaders(was)
	isLookedInto := !d.isFunc() || was.Read || was.Inlined || d.Inlined
	if isLookedInto || d.Digest != was.Digest || d.Head != was.Head {
		for _, name := range was.Defines {
			u.changeUsers(name)
		}
	}
}

// changeFollowers changes the Decls that have followed calls into one of the old record.
func (u *Update) changeFollowers(was *Decl) {
	if !was.Followed || u.climbed[was.ID] {
		return
	}
	u.climbed[was.ID] = true
	for _, name := range was.Defines {
		for _, user := range u.users[name] {
			if slices.Contains(user.Follows, name) {
				u.change(user)
			}
			u.changeFollowers(user)
		}
	}
}

// focusOnReaders puts in focus those whose findings alone rest on a Decl of the old record.
func (u *Update) focusOnReaders(was *Decl) {
	for _, name := range was.Defines {
		for _, reader := range u.readers[name] {
			if d := u.now.decls[reader.ID]; d != nil && !d.Skipped {
				u.focus[d.ID] = true
			}
		}
	}
}

func (u *Update) focusOnAll() {
	for id, d := range u.now.decls {
		if !d.Skipped {
			u.focus[id] = true
		}
	}
}

// focusOnName puts in focus what can notice that a package-level name is taken or free: a fix
// may want it, or move a variable of that name.
func (u *Update) focusOnName(name string) {
	word := []byte(name)
	for i, f := range u.files {
		for _, d := range f.Decls {
			isWanted := slices.Contains(d.Claims, survey.ClaimKey(name)) || bytes.Contains(d.Findings, word)
			if !d.Skipped && (isWanted || bytes.Contains(u.sources[i].Content()[d.Start:d.End], word)) {
				u.focus[d.ID] = true
			}
		}
	}
}

// focusOnRivals puts in focus the declarations that claim the same as one that is there.
func (u *Update) focusOnRivals() {
	claimed := set{}
	for _, d := range u.removed {
		claimed.add(d.Claims)
	}
	for size := -1; size != len(u.focus); {
		size = len(u.focus)
		for id := range u.focus {
			claimed.add(u.now.decls[id].Claims)
			if was := u.before.decls[id]; was != nil {
				claimed.add(was.Claims)
			}
		}
		for id, d := range u.now.decls {
			if slices.ContainsFunc(d.Claims, claimed.has) {
				u.focus[id] = true
			}
		}
	}
}
