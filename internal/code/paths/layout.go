package paths

import (
	"go/ast"
	"go/token"
	"go/types"
	"sort"
)

// A layout divides a unit into regions of equal Place.
type layout struct {
	regions  []region // in order of position
	paces    map[ast.Node]Pace
	onceOnly map[ast.Node]bool // func literals that their callee calls once for all time
	repeated map[ast.Node]bool // func literals that their callee calls in a loop
	entry    reach
	slow     bool
}

// A region extends to the start of the next.
type region struct {
	start token.Pos
	place Place
}

func (l *layout) at(pos token.Pos) Place {
	i := sort.Search(len(l.regions), func(i int) bool { return l.regions[i].start > pos })
	return l.regions[i-1].place
}

// mark gives place to everything from pos on. Calls come in order of position.
func (l *layout) mark(pos token.Pos, place Place) {
	if n := len(l.regions); n > 0 && l.regions[n-1].start == pos {
		l.regions = l.regions[:n-1]
	}
	if n := len(l.regions); n == 0 || l.regions[n-1].place != place {
		l.regions = append(l.regions, region{pos, place})
	}
}

func (p *Paths) lay(u *unit) *layout {
	l := &layout{paces: map[ast.Node]Pace{}, onceOnly: map[ast.Node]bool{}, repeated: map[ast.Node]bool{}}
	decl, ok := u.decl.(*ast.FuncDecl)
	if !ok {
		l.mark(u.pos, Place{})
		(&walker{reacher: &reacher{Paths: p}, layout: l, file: u.file}).node(u.decl, Place{})
		return l
	}
	fn, _ := p.info.Defs[decl.Name].(*types.Func)
	if fn == nil || decl.Body == nil {
		l.mark(u.pos, Place{})
		return l
	}
	w := &walker{layout: l, file: u.file}
	w.reacher, l.entry = p.reaches(fn.Name(), decl.Body, fn.Signature())
	place := Place{Always: true}
	if l.entry.cold() || isErrorMethod(fn) {
		place = place.chilled()
	}
	l.mark(u.pos, place)
	w.block(decl.Body.List, place)
	return l
}

func isErrorMethod(fn *types.Func) bool {
	return fn.Name() == "Error" && fn.Signature().Recv() != nil &&
		types.Identical(fn.Signature(), errorInterface.Method(0).Type())
}
