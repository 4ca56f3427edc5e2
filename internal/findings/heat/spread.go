package heat

import (
	"go/token"

	"github.com/perflint/perflint/internal/findings/finding"
)

// spread raises the rate of each body to that of its hottest use. Rates only rise and are bounded,
// so each body is visited a bounded number of times.
func (g *graph) spread() {
	queue := g.order
	queued := map[*body]bool{}
	for _, b := range queue {
		queued[b] = true
	}
	for ; len(queue) > 0; queue = queue[1:] {
		user := queue[0]
		queued[user] = false
		for _, u := range user.uses {
			if u.target.raise(g.rateThrough(user, u)) && !queued[u.target] {
				queued[u.target] = true
				queue = append(queue, u.target)
			}
		}
	}
}

func (b *body) raise(r rate) bool {
	r.seldom = r.level == finding.Warm && (r.seldom || b.chore)
	if b.fixed || !r.exceeds(b.rate) {
		return false
	}
	b.rate = r
	return true
}

// rateThrough returns the rate that u gives its target.
func (g *graph) rateThrough(user *body, u use) rate {
	r := g.rateAt(u.pos)
	r.seldom = r.seldom && (u.manner == called && !u.starts || u.manner == repeated) // a chore leaves handlers and goroutines behind
	switch {
	case user.test && r.level != finding.Hot, u.manner == once:
		return rate{}
	case user.doomed:
		return rate{level: min(user.rate.level, finding.Warm)}
	case u.manner == stored, u.manner == passed && r.level == finding.Cold:
		return rate{level: finding.Warm}
	case u.manner == repeated && !r.seldom:
		return r.repeated(reachOfLoop-1, source{what: "called in a loop by " + u.callee, pos: positionUnless(u.inline, u.pos)})
	case u.inline:
		return r
	case r.level != finding.Hot || u.target.weight >= heavy:
		return rate{level: min(r.level, finding.Warm), seldom: r.seldom}
	case r.trust != trustInPromise && !u.target.isSimple():
		r.trust = 0
	}
	switch {
	case r.source.what == "":
		r.source.what = "called from the loop"
	case !r.source.pos.IsValid():
		r.source = source{what: "called from hot code", pos: u.pos}
	case !r.firm || !r.inLoop:
		r.source.via = user.name
	}
	r.firm, r.inLoop = false, false
	return r.after(u.steps)
}

func positionUnless(onScreen bool, pos token.Pos) token.Pos {
	if onScreen {
		return token.NoPos
	}
	return pos
}
