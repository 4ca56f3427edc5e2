package paths

import (
	"go/ast"
	"go/token"
	"go/types"
	"math/bits"
	"sort"

	"github.com/perflint/perflint/internal/is"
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

// node walks an expression, or a statement without control flow.
func (w *walker) node(n ast.Node, place Place) {
	if n == nil {
		return
	}
	ast.Inspect(n, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.FuncLit:
			w.literal(n, place, false)
		case *ast.GoStmt:
			w.call(n.Call, place, false)
		case *ast.CallExpr:
			w.call(n, place, true)
		case *ast.BinaryExpr:
			if n.Op != token.LAND && n.Op != token.LOR {
				return true
			}
			w.node(n.X, place)
			w.mark(n.Y.Pos(), place.forked())
			w.node(n.Y, place.forked())
			w.mark(n.End(), place)
		case *ast.UnaryExpr:
			if n.Op == token.ARROW {
				w.paceBy(w.receivePace(n.X), place)
			}
			return true
		default:
			return true
		}
		return false
	})
}

func (w *walker) call(call *ast.CallExpr, place Place, awaited bool) {
	if literal, ok := ast.Unparen(call.Fun).(*ast.FuncLit); ok {
		w.literal(literal, place, awaited)
	} else {
		w.node(call.Fun, place)
	}
	traits := w.OfCall(call)
	if awaited && traits.Slow {
		w.paceBy(Slow, place)
	}
	for i, arg := range call.Args {
		if literal, ok := ast.Unparen(arg).(*ast.FuncLit); ok {
			w.onceOnly[literal], w.repeated[literal] = traits.Once.Has(i), traits.Repeats.Has(i)
		}
		w.node(arg, place)
	}
}

func (w *walker) literal(literal *ast.FuncLit, outer Place, awaited bool) {
	signature, ok := w.info.TypeOf(literal).(*types.Signature)
	if !ok {
		return
	}
	inner := &walker{layout: w.layout, file: w.file}
	inner.reacher, _ = w.reaches("", literal.Body, signature)
	place := Place{Cold: outer.Cold, Always: outer.Always && awaited, Loop: outer.Loop, Within: literal}
	if w.onceOnly[literal] {
		place = place.chilled()
	}
	w.mark(literal.Pos()+1, place)
	inner.block(literal.Body.List, place)
	w.mark(literal.End(), outer)
	if awaited {
		w.paceBy(w.paces[literal], outer)
	}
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
