package incremental

import (
	"cmp"
	"maps"
	"slices"

	"github.com/perflint/perflint/internal/code/survey"
)

// guessShare is the part of a package's bodies that costs about a third of one more round.
const guessShare = 40

// guess adds what a second round would likely need: what the edited code now names, and its users.
func (u *Update) guess() {
	budget := u.weight(isAny) / guessShare
	caller, ofCaller := new(Decl), read // of which nothing more is known
	if u.host.Extras.Notes {
		ofCaller |= noted
	}
	tryCallees := func(names []string) {
		for _, name := range names {
			if n := ofCaller.of(caller, u.now.definers[name]); n != 0 {
				u.try(&budget, u.now.definers[name], n)
			}
		}
	}
	named := u.newlyNamed()
	tryCallees(slices.DeleteFunc(slices.Clone(named), isMethod)) // many methods share a name, so they come last
	for _, user := range append(u.usersOf(slices.Sorted(maps.Keys(u.changed))), u.askersOfNotes()...) {
		u.tryFocus(&budget, user)
	}
	tryCallees(named)
	u.focusOnRivals()
	u.fillView()
}

// guessAbove puts in focus the callers of the Decls that have just come there, and theirs. A change
// that reached one level usually goes on, and would take a round for each.
func (u *Update) guessAbove(level []string) {
	budget := max(u.weight(isAny)/guessShare, u.weight(u.view.has))
	for slices.Sort(level); len(level) > 0; {
		users := u.usersOf(level)
		level = nil
		for _, user := range users {
			if !u.inFocus(user) && u.tryFocus(&budget, user) {
				level = append(level, user.ID)
			}
		}
	}
	u.focusOnRivals()
}

// try adds to the view what a need for d takes, if the budget pays for it.
func (u *Update) try(budget *int, d *Decl, n need) bool {
	more, cost := u.lacking(d, n)
	if cost > *budget {
		return false
	}
	*budget -= cost
	u.view.add(more)
	return true
}

func (u *Update) tryFocus(budget *int, d *Decl) bool {
	fits := !d.Skipped && u.try(budget, d, u.needOf(d))
	if fits {
		u.focus[d.ID] = true
	}
	return fits
}

// newlyNamed returns the functions and variables that edited code may refer to for the first time.
func (u *Update) newlyNamed() (names []string) {
	words := set{}
	words.add(u.words)
	for id := range u.changed {
		for _, name := range u.now.decls[id].Refs {
			delete(words, lastWord(name))
		}
		delete(words, lastWord(u.now.decls[id].Func))
	}
	for name := range u.now.definers {
		if words[lastWord(name)] {
			names = append(names, name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) })
	return names
}

func (u *Update) usersOf(ids []string) (users []*Decl) {
	for _, id := range ids {
		for _, was := range u.users[u.now.decls[id].Func] {
			if user := u.now.decls[was.ID]; user != nil { // it may be gone
				users = append(users, user)
			}
		}
	}
	return users
}

// askersOfNotes returns the Decls that asked for the very notes that the edited code gave.
func (u *Update) askersOfNotes() (askers []*Decl) {
	keys := map[key]bool{}
	for id := range u.edited {
		for n := range u.now.decls[id].Notes.all() {
			keys[n.key] = true
		}
	}
	for _, f := range u.files {
		for _, d := range f.Decls {
			if slices.ContainsFunc(d.Asked, func(q Question) bool { return q.Detail == survey.Notes && keys[q.Key] }) {
				askers = append(askers, d)
			}
		}
	}
	return askers
}

// supply adds bodies that a round has asked for in vain. The next may go on into their callees, so
// it adds the nearest of those too, and more with each round.
func (u *Update) supply(lacked []*Decl) {
	budget, seen := u.weight(isAny)/guessShare<<(2*(u.rounds-1)), map[*Decl]bool{}
	for i, queue := 0, lacked; i < len(queue) && (i < len(lacked) || budget > 0); i++ {
		if d := queue[i]; !seen[d] {
			more, weight := u.lacking(d, read|followed|traced)
			u.view.add(more)
			seen[d], budget, queue = true, budget-weight, slices.AppendSeq(queue, u.now.referents(d))
		}
	}
}

// lacking returns what a need for d would add to the view, and its weight.
func (u *Update) lacking(d *Decl, n need) (more view, weight int) {
	more = view{}
	u.now.expand(more, u.view, d, n)
	for id := range more {
		if d := u.now.decls[id]; !u.view.has(d) {
			weight += d.weight()
		}
	}
	return more, weight
}
