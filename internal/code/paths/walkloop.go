package paths

import (
	"go/ast"
	"go/token"

	"github.com/perflint/perflint/internal/code/is"
)

// enter opens a frame for loop and returns the place at the start of a turn.
func (w *walker) enter(loop ast.Stmt, entry Place) Place {
	self, turn := loopSet(1)<<len(w.frames), w.turns[loop]
	w.frames = append(w.frames, frame{loop, entry})
	if turn.heads&self == 0 {
		return entry.forked()
	}
	if turn.calm&self == 0 || w.isBrief(loop) {
		w.paces[loop] = Brief
	}
	return Place{Cold: entry.Cold, Loop: loop, Within: loop}
}

func (w *walker) walkBody(loop ast.Stmt, body *ast.BlockStmt, entry, turn Place) {
	breakable, repeating := w.breakable, w.repeating
	w.breakable, w.repeating = loop.Pos(), loop.Pos()
	w.mark(body.Pos(), turn)
	w.block(body.List, turn)
	w.breakable, w.repeating, w.frames = breakable, repeating, w.frames[:len(w.frames)-1]
	w.mark(loop.End(), entry)
	if w.paces[loop] == Slow && entry.Loop == entry.Within {
		entry.Always = false // the loop may take no turn, so the function is not sure to be slow
		w.paceBy(Slow, entry)
	}
}

func (w *walker) walkFor(s *ast.ForStmt, place Place) {
	turn := w.enter(s, place)
	if init, ok := s.Init.(*ast.AssignStmt); ok && init.Tok == token.DEFINE && w.copiesLoopVariables() {
		w.mark(init.Pos(), turn)
		w.mark(init.TokPos, place)
	}
	w.node(s.Init, place)
	if s.Cond != nil {
		test := turn
		test.Always = place.Always
		w.mark(s.Cond.Pos(), test)
		w.node(s.Cond, test)
	}
	if s.Post != nil {
		w.mark(s.Post.Pos(), turn)
		w.node(s.Post, turn)
	}
	turn.Always = place.Always && s.Cond == nil
	w.walkBody(s, s.Body, place, turn)
}

// copiesLoopVariables reports whether each turn declares the variables of a for clause anew.
func (w *walker) copiesLoopVariables() bool { return is.AtLeast(w.info.FileVersions[w.file], "go1.22") }

func (w *walker) walkRange(s *ast.RangeStmt, place Place) {
	turn := w.enter(s, place)
	if s.Key != nil {
		w.mark(s.Key.Pos(), turn)
	}
	w.mark(s.Range, place)
	w.node(s.X, place)
	w.paceBy(w.receivePace(s.X), turn)
	w.walkBody(s, s.Body, place, turn)
}
