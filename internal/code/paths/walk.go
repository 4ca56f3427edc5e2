package paths

import (
	"go/ast"
	"go/token"
	"math/bits"
)

// A frame is a loop around the statement being walked.
type frame struct {
	loop  ast.Stmt
	entry Place // of the code that starts the loop
}

// A walker lays out one function or literal, front to back.
type walker struct {
	*reacher
	*layout
	file *ast.File

	frames    []frame
	breakable token.Pos // the innermost statement that a plain break leaves
	repeating token.Pos // the innermost statement that a plain continue repeats
	farthest  token.Pos // the start of the outermost statement that a warm jump has left
	erred     bool      // the code is cold only because an error was seen, which may prove a signal
}

func (p Place) chilled() Place {
	p.Cold, p.Always = true, false
	return p
}

func (p Place) forked() Place {
	p.Forks++
	p.Always, p.Branch = false, &Branch{p.Branch}
	return p
}

// narrow returns the place of code with reach r that starts out in place.
func (w *walker) narrow(place Place, r reach) Place {
	if r.cold() {
		place = place.chilled()
	}
	// Step out of the loops whose next turn is out of reach.
	for depth := len(w.frames); depth > bits.Len64(uint64(r.heads)); depth-- {
		if f := w.frames[depth-1]; place.Loop == f.loop {
			place.Loop, place.Within = f.entry.Loop, f.entry.Within
			place.Forks, place.Guarded, place.Branch = f.entry.Forks+1, f.entry.Guarded, &Branch{f.entry.Branch}
		}
	}
	return place
}

func (w *walker) block(list []ast.Stmt, place Place) {
	depth, farthest := len(w.frames), w.farthest
	for i, s := range list {
		place = w.narrow(place, w.before[s])
		w.mark(s.Pos(), place)
		if w.startsGotoLoop(s) {
			place = w.enter(s, place)
			place.Always = w.frames[len(w.frames)-1].entry.Always
		}
		w.farthest = s.End()
		w.walk(s, place)
		if w.farthest < s.Pos() {
			place.Always, place.Guarded, place.Branch = false, true, &Branch{place.Branch}
		}
		farthest = min(farthest, w.farthest)
		if w.skipsRareWork(s, list[i+1:], place) {
			place = place.chilled()
		}
	}
	w.frames, w.farthest = w.frames[:depth], farthest
}

func (w *walker) walk(s ast.Stmt, place Place) {
	switch s := s.(type) {
	case *ast.BlockStmt:
		w.block(s.List, place)
	case *ast.LabeledStmt:
		w.mark(s.Stmt.Pos(), place)
		w.walk(s.Stmt, place)
	case *ast.IfStmt:
		w.walkIf(s, place)
	case *ast.ForStmt:
		w.walkFor(s, place)
	case *ast.RangeStmt:
		w.walkRange(s, place)
	case *ast.SwitchStmt:
		w.node(s.Init, place)
		w.node(s.Tag, place)
		w.walkClauses(s, s.Body, place)
	case *ast.TypeSwitchStmt:
		w.node(s.Init, place)
		w.node(s.Assign, place)
		w.walkClauses(s, s.Body, place)
	case *ast.SelectStmt:
		w.paceBy(w.selectPace(s), place)
		w.walkClauses(s, s.Body, place)
	case *ast.ReturnStmt:
		w.node(s, place)
		w.leave(w.body.Pos(), place)
	case *ast.BranchStmt:
		w.leave(w.left(s), place)
	default:
		w.node(s, place)
	}
}

// left returns the start of the statement whose remainder s skips.
func (w *walker) left(s *ast.BranchStmt) token.Pos {
	switch {
	case s.Tok == token.FALLTHROUGH, s.Tok == token.GOTO && w.backward[s.Label.Name]:
		return s.Pos()
	case s.Tok == token.GOTO:
		return w.body.Pos()
	case s.Label != nil:
		if label := w.info.Uses[s.Label]; label != nil {
			return label.Pos()
		}
	case s.Tok == token.CONTINUE:
		return w.repeating
	}
	return w.breakable
}

func (w *walker) leave(start token.Pos, place Place) {
	if !place.Cold {
		w.farthest = min(w.farthest, start)
	}
}

// walkBranch walks one alternative, which is the only warm one if sole is set.
func (w *walker) walkBranch(s ast.Stmt, start token.Pos, list []ast.Stmt, place Place, sole bool) {
	erred := w.erred
	switch v := w.verdicts[s]; {
	case v == signaled && erred:
		place.Cold, w.erred = false, false
	case v == failed && !place.Cold:
		w.erred = true
	}
	if !sole {
		place = place.forked()
	}
	place = w.narrow(place, w.before[s])
	w.mark(start, place)
	w.block(list, place)
	w.erred = erred
}

func (w *walker) walkIf(s *ast.IfStmt, place Place) {
	w.node(s.Init, place)
	w.node(s.Cond, place)
	then := place
	if w.initialises(s, place) {
		then = then.chilled()
	}
	w.walkBranch(s.Body, s.Body.Pos(), s.Body.List, then, w.otherwise[s].cold())
	if s.Else != nil {
		w.walkBranch(s.Else, s.Else.Pos(), statements(s.Else), place, then.Cold || w.before[s.Body].cold())
	}
	w.mark(s.End(), place)
}

func (w *walker) walkClauses(s ast.Stmt, body *ast.BlockStmt, place Place) {
	warm := 0
	if !isExhaustive(s, body) && !w.otherwise[s].cold() {
		warm++
	}
	for _, clause := range body.List {
		if !w.before[clause].cold() {
			warm++
		}
	}
	outer := w.breakable
	w.breakable = s.Pos()
	for _, clause := range body.List {
		w.mark(clause.Pos(), place)
		switch clause := clause.(type) {
		case *ast.CaseClause:
			for _, e := range clause.List {
				w.mark(e.Pos(), place.forked())
				w.node(e, place.forked())
			}
			w.walkBranch(clause, clause.Colon, clause.Body, place, warm == 1)
		case *ast.CommClause:
			w.mark(clause.Pos(), place.forked())
			w.node(clause.Comm, place.forked())
			w.walkBranch(clause, clause.Colon, clause.Body, place, warm == 1)
		}
	}
	w.breakable = outer
	w.mark(s.End(), place)
}

// paceBy notes that code at place has the given pace. If it runs on every turn or call, so has
// the loop or function around it.
func (w *walker) paceBy(pace Pace, place Place) {
	if pace == Busy {
		return
	}
	w.slow = w.slow || pace == Slow && place.Always
	if place.Within == nil || place.Cold || place.Forks > 0 || place.Guarded && pace != Slow {
		return
	}
	if place.Guarded {
		pace = Sifting
	}
	w.paces[place.Within] = max(w.paces[place.Within], pace)
}
