package paths

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/is"
)

// A target is a statement that break, and for a loop continue, can name.
type target struct {
	label       string
	after, next reach
	loop        bool
	broken      bool
}

// A reacher walks one function or literal backwards and finds the reach of each statement.
type reacher struct {
	*Paths
	body      *ast.BlockStmt
	signature *types.Signature

	before    map[ast.Stmt]reach
	verdicts  map[ast.Stmt]verdict // of branches: blocks, else-ifs and clauses
	otherwise map[ast.Stmt]reach   // of an if or switch whose conditions all fail
	turns     map[ast.Stmt]reach   // of loops: from the start of a turn

	finale    ast.Stmt // an exit or failure that counts as the normal end
	recovered types.Object
	targets   []*target
	label     string           // of the statement about to be walked
	labels    map[string]reach // what a goto leads to
	backward  map[string]bool  // labels that a later goto names
	fall      reach            // what fallthrough leads to
	depth     int
	inBranch  bool
}

// reaches walks the body of the function with the given name, and returns the reach of its start.
// If the body can only fail but has work to do first, its last statement counts as its normal end.
func (p *Paths) reaches(name string, body *ast.BlockStmt, signature *types.Signature) (*reacher, reach) {
	r := &reacher{
		Paths: p, body: body, signature: signature,
		before: map[ast.Stmt]reach{}, verdicts: map[ast.Stmt]verdict{},
		otherwise: map[ast.Stmt]reach{}, turns: map[ast.Stmt]reach{},
	}
	end := reach{normal: true, returns: true}
	entry := r.list(body.List, end)
	if entry.cold() && r.works(name) {
		r.finale = body.List[len(body.List)-1]
		entry = r.list(body.List, end)
	}
	return r, entry
}

// works tells a command or server, which ends only in an exit or an error, from a helper that
// exists to fail.
func (r *reacher) works(name string) bool {
	const helperSize = 8
	starts := slices.ContainsFunc(r.body.List, func(s ast.Stmt) bool { _, ok := s.(*ast.GoStmt); return ok })
	return name == "main" || name == "" && len(r.body.List) > 1 ||
		(starts || len(r.turns) > 0 || len(r.body.List) > helperSize) && !soundsFatal.MatchString(name)
}

func (r *reacher) list(list []ast.Stmt, after reach) reach {
	depth := r.depth
	for _, s := range list {
		r.noteRecover(s)
		if r.startsGotoLoop(s) {
			r.labels[s.(*ast.LabeledStmt).Label.Name] = nextTurn(1 << r.depth)
			r.depth++
		}
	}
	// A branch that notes a failure and then only tidies up is a failure path.
	tail := r.inBranch
	for i, s := range slices.Backward(list) {
		tail = tail && isSimple(s)
		after = r.stmt(s, list[:i+1], after)
		if tail && r.notesFailure(s) {
			after = after.failing()
		}
		if s == r.finale {
			after.normal = true
		}
		if r.startsGotoLoop(s) {
			after = r.closeGotoLoop(s.(*ast.LabeledStmt), list[i+1:], after)
		}
		r.before[s] = after
	}
	r.depth = depth
	return after
}

func isSimple(s ast.Stmt) bool {
	switch s.(type) {
	case *ast.AssignStmt, *ast.ExprStmt, *ast.IncDecStmt, *ast.SendStmt, *ast.ReturnStmt, *ast.BranchStmt:
		return true
	}
	return false
}

// stmt returns the reach of s, which is the last statement of list or is labeled by it.
func (r *reacher) stmt(s ast.Stmt, list []ast.Stmt, after reach) reach {
	label := r.label
	r.label = ""
	switch s := s.(type) {
	case *ast.ExprStmt:
		if call, ok := ast.Unparen(s.X).(*ast.CallExpr); ok && (r.callsBuiltin(call, "panic") || r.OfCall(call).Exits) {
			return reach{}
		}
	case *ast.ReturnStmt:
		if len(s.Results) == 1 {
			if call, ok := s.Results[0].(*ast.CallExpr); ok && r.OfCall(call).Exits {
				return reach{}
			}
		}
		return reach{normal: !r.returnFails(s, list, r.signature, r.inBranch), returns: true}
	case *ast.BranchStmt:
		return r.jump(s)
	case *ast.BlockStmt:
		return r.list(s.List, after)
	case *ast.LabeledStmt:
		r.label = s.Label.Name
		after = r.stmt(s.Stmt, list, after)
		r.before[s.Stmt] = after
		if !r.backward[s.Label.Name] {
			r.labels[s.Label.Name] = after
		}
	case *ast.IfStmt:
		return r.ifStmt(s, after)
	case *ast.ForStmt:
		return r.loop(s, s.Body, s.Cond != nil, label, after)
	case *ast.RangeStmt:
		return r.loop(s, s.Body, true, label, after)
	case *ast.SwitchStmt:
		r.noteRecover(s.Init)
		return r.clauses(s, s.Body, label, after)
	case *ast.TypeSwitchStmt:
		return r.clauses(s, s.Body, label, after)
	case *ast.SelectStmt:
		return r.clauses(s, s.Body, label, after)
	}
	return after
}

func (r *reacher) jump(s *ast.BranchStmt) reach {
	switch s.Tok {
	case token.GOTO:
		return r.labels[s.Label.Name]
	case token.FALLTHROUGH:
		return r.fall
	}
	for _, t := range slices.Backward(r.targets) {
		switch {
		case s.Label != nil && s.Label.Name != t.label:
		case s.Tok == token.BREAK:
			t.broken = true
			return t.after
		case t.loop:
			return t.next
		}
	}
	return reach{normal: true}
}

// branch walks one alternative, on which v is known.
func (r *reacher) branch(s ast.Stmt, list []ast.Stmt, v verdict, after reach) reach {
	outer := r.inBranch
	r.inBranch = true
	result := r.list(list, after).given(v)
	r.inBranch = outer
	r.before[s], r.verdicts[s] = result, v
	return result
}

func (r *reacher) ifStmt(s *ast.IfStmt, after reach) reach {
	r.noteRecover(s.Init)
	onTrue, onFalse := r.judge(s.Cond, true), r.judge(s.Cond, false)
	then := r.branch(s.Body, s.Body.List, onTrue, after)
	if s.Else != nil {
		r.otherwise[s] = r.branch(s.Else, statements(s.Else), onFalse, after)
		return then.or(r.otherwise[s])
	}
	r.otherwise[s] = after.given(onFalse)
	// What follows "if err == nil { return }" may be a fallback that does real work, so it is not
	// cold. But if it only goes round again, the loop is one of retries.
	if onFalse == failed && is.EndedByJump(s.Body) && !then.cold() {
		after.calm = 0
	}
	return then.or(after)
}

// statements returns the statements of an else branch.
func statements(s ast.Stmt) []ast.Stmt {
	if block, ok := s.(*ast.BlockStmt); ok {
		return block.List
	}
	return []ast.Stmt{s}
}

func (r *reacher) clauses(s ast.Stmt, body *ast.BlockStmt, label string, after reach) reach {
	r.targets = append(r.targets, &target{label: label, after: after})
	fall := r.fall
	var result reach
	if !isExhaustive(s, body) {
		result, r.otherwise[s] = after, after
	}
	verdicts := r.judgeClauses(s, body)
	for i, clause := range slices.Backward(body.List) {
		r.fall = r.branch(clause, clauseBody(clause), verdicts[i], after)
		result = result.or(r.fall)
	}
	r.fall, r.targets = fall, r.targets[:len(r.targets)-1]
	if len(body.List) == 0 {
		result.normal = result.normal || isExhaustive(s, body) // select {} parks for good
	}
	return result
}

func (r *reacher) judgeClauses(s ast.Stmt, body *ast.BlockStmt) []verdict {
	verdicts := make([]verdict, len(body.List))
	erred := false
	for i, clause := range body.List {
		if clause, ok := clause.(*ast.CaseClause); ok {
			if verdicts[i] = r.judgeClause(s, clause); erred && verdicts[i] == neutral {
				verdicts[i] = failed
			}
			erred = erred || r.excludesSuccess(s, clause)
		}
	}
	return verdicts
}

func clauseBody(clause ast.Stmt) []ast.Stmt {
	if clause, ok := clause.(*ast.CaseClause); ok {
		return clause.Body
	}
	return clause.(*ast.CommClause).Body
}

// isExhaustive reports whether s always takes one of its clauses.
func isExhaustive(s ast.Stmt, body *ast.BlockStmt) bool {
	_, isSelect := s.(*ast.SelectStmt)
	return isSelect || slices.ContainsFunc(body.List, func(clause ast.Stmt) bool { return clause.(*ast.CaseClause).List == nil })
}

func (r *reacher) loop(s ast.Stmt, body *ast.BlockStmt, ends bool, label string, after reach) reach {
	self, inBranch := loopSet(1)<<r.depth, r.inBranch
	t := &target{label: label, after: after, next: nextTurn(self), loop: true}
	r.targets, r.depth, r.inBranch = append(r.targets, t), r.depth+1, false
	turn := r.list(body.List, t.next)
	r.targets, r.depth, r.inBranch = r.targets[:len(r.targets)-1], r.depth-1, inBranch
	r.turns[s] = turn

	result := turn.without(self)
	if ends {
		return result.or(after)
	}
	result.normal = result.normal || !t.broken && turn.calm&self != 0
	return result
}

// startsGotoLoop reports whether a later goto leads to s. Such a loop extends to the end of its
// list, so several in one list nest.
func (r *reacher) startsGotoLoop(s ast.Stmt) bool {
	labeled, ok := s.(*ast.LabeledStmt)
	if !ok {
		return false
	}
	if r.labels == nil {
		r.labels, r.backward = map[string]reach{}, map[string]bool{}
		ast.Inspect(r.body, func(n ast.Node) bool {
			if jump, ok := n.(*ast.BranchStmt); ok && jump.Tok == token.GOTO {
				if label := r.info.Uses[jump.Label]; label != nil && label.Pos() < jump.Pos() {
					r.backward[label.Name()] = true
				}
			}
			_, isLiteral := n.(*ast.FuncLit)
			return !isLiteral
		})
	}
	return r.backward[labeled.Label.Name]
}

func (r *reacher) closeGotoLoop(s *ast.LabeledStmt, rest []ast.Stmt, turn reach) reach {
	r.depth--
	self := loopSet(1) << r.depth
	r.turns[s] = turn
	result := turn.without(self)
	result.normal = result.normal || result.cold() && turn.calm&self != 0
	r.labels[s.Label.Name] = result
	if self == 0 {
		return result
	}
	// An earlier goto into the middle of this loop comes from outside it.
	for _, later := range rest {
		if later, ok := later.(*ast.LabeledStmt); ok && r.labels[later.Label.Name].heads&self != 0 {
			r.labels[later.Label.Name] = r.labels[later.Label.Name].without(self).or(result)
		}
	}
	return result
}
