package incremental

import (
	"bytes"
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/code/survey"
)

// maxRounds bounds the partial analyses of one update.
const maxRounds = 8

// plan picks the first focus and view.
func (u *Update) plan() {
	for id := range u.edited {
		u.change(u.now.decls[id])
	}
	for _, d := range u.removed {
		u.changeUsers(d.Func)
	}
	for _, name := range u.renamed {
		u.focusOnName(name)
	}
	if u.old.Digest != u.host.Digest {
		u.changeImported()
	}
	for _, f := range u.files {
		if !u.host.Wants(f.Name) {
			continue
		}
		u.wanted[filepath.Base(f.Name)] = true
		for _, d := range f.Decls {
			if !d.Skipped && !d.Extras.Includes(u.host.Extras) {
				u.focus[d.ID] = true
			}
		}
	}
	if u.redeclared != nil || u.lacksAPI() || u.old.OtherFiles != u.host.OtherFiles { // there must be a round to check these
		u.focus[u.files[0].Decls[0].ID] = true
	}
	u.spread()
	u.fillView()
	u.guess()
	u.limit()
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

// settle reports whether the round just ended had all that it needed in focus and in view. If not,
// it picks those of the next. The round has asked for some bodies in vain.
func (u *Update) settle(lacked []*Decl) bool {
	u.rounds++
	// Results mean nothing if a body that they need was missing.
	isComplete := len(lacked) == 0 && !u.lacksCertain()
	u.supply(lacked)
	if focus := len(u.focus); isComplete {
		changed := u.changedAnswers()
		if slices.ContainsFunc(u.old.Asked, changed) || u.leavesImportUnused() {
			u.Widen()
			return false
		}
		for id, d := range u.now.decls {
			if was := u.before.decls[id]; u.focus[id] && was != nil && was.Digest != d.Digest {
				u.change(d)
			} else if slices.ContainsFunc(d.Asked, changed) {
				u.focus[id] = true
			}
		}
		if u.spread(); len(u.focus) == focus {
			return true
		}
	}
	u.fillView()
	u.limit()
	return false
}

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

func (u *Update) focusOnAll() {
	for id, d := range u.now.decls {
		if !d.Skipped {
			u.focus[id] = true
		}
	}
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
	u.changeFollowers(was)
	for _, name := range was.Defines {
		for _, reader := range u.readers[name] {
			u.change(reader)
		}
	}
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

// leavesImportUnused reports whether the edits took away the last use of an import.
func (u *Update) leavesImportUnused() bool {
	for i, f := range u.files {
		if old := u.old.Files[i]; old.Hash != f.Hash {
			used := set{}
			for _, d := range f.Decls {
				used.add(d.Imports)
			}
			isUnused := func(name string) bool { return !used[name] }
			if slices.ContainsFunc(old.Decls, func(d *Decl) bool { return slices.ContainsFunc(d.Imports, isUnused) }) {
				return true
			}
		}
	}
	return false
}

// guessShare is the part of a package's bodies that costs about a third of one more round.
const guessShare = 40

// guess adds what a second round would likely need: what the edited code now names, and its users.
func (u *Update) guess() {
	budget := u.weight(isAny) / guessShare
	try := func(d *Decl, n need) bool {
		more, cost := u.lacking(d, n)
		if cost > budget {
			return false
		}
		budget -= cost
		u.view.add(more)
		return true
	}
	// The edited code may now call a function in any way that an analysis has met before.
	caller, ofCaller := new(Decl), read
	if u.host.Extras.Notes {
		ofCaller |= noted
	}
	tryCallee := func(name string) {
		if n := ofCaller.of(caller, u.now.definers[name]); n != 0 {
			try(u.now.definers[name], n)
		}
	}
	words, users := set{}, []*Decl(nil)
	for _, word := range u.words {
		words[word] = true
	}
	for _, id := range slices.Sorted(maps.Keys(u.changed)) {
		d := u.now.decls[id]
		for _, name := range d.Refs {
			delete(words, lastWord(name))
		}
		delete(words, lastWord(d.Func))
		for _, was := range u.users[d.Func] {
			if user := u.now.decls[was.ID]; user != nil { // it may be gone
				users = append(users, user)
			}
		}
	}
	var named []string
	for name := range u.now.definers {
		if words[lastWord(name)] {
			named = append(named, name)
		}
	}
	slices.SortFunc(named, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	for _, name := range named {
		if !isMethod(name) {
			tryCallee(name)
		}
	}
	for _, user := range append(users, u.askersOfNotes()...) {
		if try(user, u.needOf(user)) && !user.Skipped {
			u.focus[user.ID] = true
		}
	}
	for _, name := range named {
		tryCallee(name)
	}
	u.focusOnRivals()
	u.fillView()
}

// weight adds up the Decls that count.
func (u *Update) weight(counts func(*Decl) bool) (sum int) {
	for _, f := range u.files {
		for _, d := range f.Decls {
			if !d.Skipped && counts(d) {
				sum += d.weight()
			}
		}
	}
	return sum
}

func isAny(*Decl) bool { return true }

func (u *Update) inFocus(d *Decl) bool { return u.focus[d.ID] }

// limit gives up on partial analyses once the next costs half of a whole one, or all so far as much as one.
func (u *Update) limit() {
	// The checks take twice as long as types and model, and the declarations an eighth.
	all := u.weight(isAny)
	whole, next := 3*all, 2*u.weight(u.inFocus)+u.weight(u.view.has)+all/8
	isTooCostly := u.rounds > 0 && (next > whole/2 || u.spent > whole)
	if u.spent += next; isTooCostly || u.rounds >= maxRounds {
		u.Widen()
	}
}
