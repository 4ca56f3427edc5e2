package incremental

import (
	"maps"
	"path/filepath"
	"slices"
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
		u.changeFollowers(d)
		u.focusOnReaders(d)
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

// settle reports whether the round just ended had all that it needed in focus and in view. If not,
// it picks those of the next. The round has asked for some bodies in vain.
func (u *Update) settle(lacked []*Decl) bool {
	u.rounds++
	if len(lacked) > 0 || u.lacksCertain() { // then the results mean nothing
		u.supply(lacked)
	} else {
		analysed := maps.Clone(u.focus)
		changed := u.changedAnswers()
		if slices.ContainsFunc(u.old.Asked, changed) || u.leavesImportUnused() {
			u.Widen()
			return false
		}
		for id, d := range u.now.decls {
			if was := u.before.decls[id]; u.focus[id] && was != nil && d.differsFrom(was) {
				u.change(d)
			} else if slices.ContainsFunc(d.Asked, changed) {
				u.focus[id] = true
			}
		}
		if u.spread(); len(u.focus) == len(analysed) {
			return true
		}
		u.fillView()
		u.guessAbove(slices.DeleteFunc(slices.Collect(maps.Keys(u.changed)), analysed.has))
	}
	u.fillView()
	u.limit()
	return false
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
