package incremental

// A need is a set of reasons to have a body in view. Each asks for certain bodies of its callees too.
type need uint8

const (
	modelled need = 1 << iota // for those that it inlines; any need includes this one
	read                      // for those that checks have been seen to look into
	followed                  // for those that checks have been seen to follow calls into
	noted                     // for all, since notes point at them and follow them to an allocation
	traced                    // for the next on the way to its allocation
	checked                   // for those that its own checks have looked into
)

// of returns what d, which is needed for n, needs of a Decl that it refers to.
func (n need) of(d, referent *Decl) (of need) {
	switch {
	case !referent.isFunc(): // the users of a variable look at its initializer
		of = modelled | n&read
	case referent.Inlined:
		of = modelled | n&noted
	}
	if referent.Read {
		of |= n & read
	}
	if referent.Followed && (n&followed != 0 || n&read != 0 && referent.definesAny(d.Follows...)) {
		of |= followed
	}
	if n&noted != 0 || n&traced != 0 && referent.definesAny(d.Via) {
		of |= traced
	}
	return of
}

// A view holds the need for each of its Decls, by ID.
type view map[string]need

func (v view) has(d *Decl) bool { return v[d.ID] != 0 }

func (v view) add(more view) {
	for id, n := range more {
		v[id] |= n
	}
}

// expand adds to v what follows from a need for d, unless that is in known already.
//
// What checks will look into is a guess, which the round corrects. The rest is certain: the facts of
// a function cannot stand for it where it is inlined, or solved together with its caller.
func (g *graph) expand(v, known view, d *Decl, n need) {
	n |= modelled
	had := v[d.ID] | known[d.ID]
	if d.Skipped || had&n == n {
		return
	}
	v[d.ID] |= n
	for _, name := range d.Reads {
		if callee := g.definers[name]; callee != nil && n&checked != 0 {
			g.expand(v, known, callee, read)
		}
	}
	for referent := range g.referents(d) {
		if of := n.of(d, referent); of != 0 || g.cycleOf(d) == g.cycleOf(referent) {
			g.expand(v, known, referent, of)
		}
	}
}

// needOf returns what the analysis of a Decl in focus needs.
func (u *Update) needOf(d *Decl) need {
	if u.host.Extras.Notes && u.wanted[d.fileName()] || d.HasDirective {
		return checked | read | noted
	}
	return checked | read
}

// fillView adds what the focus needs to the view.
func (u *Update) fillView() {
	filled := view{} // the members of the old one may have come to refer to more
	for id := range u.focus {
		d := u.now.decls[id]
		u.now.expand(filled, nil, d, u.needOf(d))
	}
	for id, n := range u.view {
		u.now.expand(filled, nil, u.now.decls[id], n)
	}
	u.view = filled
}

// lacksCertain reports whether the view lacks a body that no check need ask for to miss it.
func (u *Update) lacksCertain() bool {
	more := view{}
	for id := range u.view {
		u.now.expand(more, nil, u.now.decls[id], modelled)
	}
	return len(more) > len(u.view)
}
