// Package idiom recognises uses of the standard library and rewrites them from tables.
//
// A row pairs two expressions with holes, such as len(strings.Split(x, sep)) and
// strings.Count(x, sep) + 1. The name of a hole says what it matches; see holes.go.
package idiom

import (
	"go/ast"
	"go/constant"
	"go/types"
	"iter"
	"slices"
	"sync"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A Row says that one expression has a cheaper equal.
type Row struct {
	Rule     finding.Rule
	From, To string
	What     string // the cost, for the message
	Clarity  finding.Clarity
	Price    finding.Price

	Since string                         // the release that To needs
	When  func(*check.Pass, *Match) bool // a further condition

	// Unless says when To is not the same as From. There is a fix only where Excluded rules that out.
	Unless   string
	Excluded func(*check.Pass, *Match) bool
}

// SmallNumber is the Unless of a row that replaces a decimal text from package strconv, which has those of small numbers ready.
const SmallNumber = "the number is usually below 100, whose text costs nothing"

type compiledRow struct {
	*Row
	from, to *rewrite.Template
	// ordered says that To evaluates each hole once, in the order of From.
	ordered bool
}

// A Table finds the first of its rows that matches an expression.
type Table struct {
	byHead func() map[string][]compiledRow
}

// NewTable compiles rows when they are first needed, which a run from the cache is spared. That
// panics if one does not parse.
func NewTable(rows ...Row) Table {
	return Table{sync.OnceValue(func() map[string][]compiledRow {
		byHead := map[string][]compiledRow{}
		for _, row := range rows {
			from, to := rewrite.MustTemplate(row.From), rewrite.MustTemplate(row.To)
			ordered := slices.Equal(holesOf(from.Expr), holesOf(to.Expr))
			byHead[head(from.Expr)] = append(byHead[head(from.Expr)], compiledRow{&row, from, to, ordered})
		}
		return byHead
	})}
}

func holesOf(pattern ast.Expr) (names []string) {
	for n := range ast.Preorder(pattern) {
		if id, ok := n.(*ast.Ident); ok && holes[id.Name] != nil {
			names = append(names, id.Name)
		}
	}
	return names
}

// head returns a word that an expression shares with any pattern that it matches.
func head(e ast.Node) string {
	switch e := e.(type) {
	case *ast.CallExpr:
		return head(e.Fun)
	case *ast.SelectorExpr:
		return e.Sel.Name
	case *ast.Ident:
		return e.Name
	case *ast.ArrayType:
		return "slice type"
	case *ast.BinaryExpr:
		return e.Op.String()
	case *ast.IndexExpr:
		return "index of " + head(e.X)
	}
	return ""
}

// A Match is an expression that fits a row.
type Match struct {
	*Row
	At          inspector.Cursor
	Holes       rewrite.Holes
	Conversions []*ast.CallExpr // those to string and to slices that From spells out

	row  compiledRow
	pass *check.Pass
}

// Matches visits the expressions of a package that fit a row.
func (t Table) Matches(p *check.Pass, src *rewrite.Source) iter.Seq[*Match] {
	return func(yield func(*Match) bool) {
		for c := range p.Nodes((*ast.CallExpr)(nil), (*ast.BinaryExpr)(nil), (*ast.IndexExpr)(nil)) {
			if m := t.match(p, src, c); m != nil && !yield(m) {
				return
			}
		}
	}
}

func (t Table) match(p *check.Pass, src *rewrite.Source, c inspector.Cursor) *Match {
	e := c.Node().(ast.Expr)
	for _, row := range t.byHead()[head(e)] {
		if !resembles(row.from.Expr, e) || is.Postponed(c) {
			continue
		}
		m := &Match{Row: row.Row, At: c, Holes: rewrite.Holes{}, row: row, pass: p}
		if !m.unify(row.from.Expr, e) || isOwn(p, e) {
			continue
		}
		isAvailable := row.Since == "" || src.Allows(e.Pos(), row.Since)
		if isAvailable && (row.When == nil || row.When(p, m)) {
			return m
		}
	}
	return nil
}

// isOwn reports whether e calls a function of the package itself. A library builds one form of a
// function on the other, so to swap them there could make it call itself.
func isOwn(p *check.Pass, e ast.Expr) bool {
	fn := typed.Callee(p.TypesInfo, e)
	return fn != nil && fn.Pkg() == p.Pkg
}

// resembles rejects most expressions by their syntax, before any type is looked up.
func resembles(pattern, e ast.Expr) bool {
	switch pattern := pattern.(type) {
	case *ast.CallExpr:
		call, ok := ast.Unparen(e).(*ast.CallExpr)
		if !ok || head(pattern) != head(call) {
			return false
		}
		return pattern.Ellipsis.IsValid() == call.Ellipsis.IsValid() && slices.EqualFunc(pattern.Args, call.Args, resembles)
	case *ast.BinaryExpr:
		binary, ok := ast.Unparen(e).(*ast.BinaryExpr)
		return ok && pattern.Op == binary.Op && resembles(pattern.X, binary.X) && resembles(pattern.Y, binary.Y)
	}
	return true
}

// unify matches e against pattern and fills the holes.
func (m *Match) unify(pattern, e ast.Expr) bool {
	e = ast.Unparen(e)
	info := m.pass.TypesInfo
	switch pattern := pattern.(type) {
	case *ast.Ident:
		if fits := holes[pattern.Name]; fits != nil {
			m.Holes[pattern.Name] = rewrite.Hole{Expr: e}
			return info.Types[e].IsValue() && fits(info.Types[e])
		}
		id, ok := e.(*ast.Ident)
		return ok && info.Uses[id] == types.Universe.Lookup(pattern.Name)
	case *ast.BasicLit:
		value := info.Types[e].Value
		return value != nil && value.ExactString() == constant.MakeFromLiteral(pattern.Value, pattern.Kind, 0).ExactString()
	case *ast.ArrayType:
		slice, ok := e.(*ast.ArrayType)
		return ok && slice.Len == nil && m.unify(pattern.Elt, slice.Elt)
	case *ast.SelectorExpr:
		return m.unifySelector(pattern, e)
	case *ast.IndexExpr:
		index, ok := e.(*ast.IndexExpr)
		return ok && m.unify(pattern.X, index.X) && m.unify(pattern.Index, index.Index)
	case *ast.BinaryExpr:
		binary, ok := e.(*ast.BinaryExpr)
		return ok && m.unify(pattern.X, binary.X) && m.unify(pattern.Y, binary.Y)
	case *ast.CallExpr:
		call, ok := e.(*ast.CallExpr)
		if ok && info.Types[call.Fun].IsType() {
			m.Conversions = append(m.Conversions, call)
		}
		return ok && m.unify(pattern.Fun, call.Fun) && slices.EqualFunc(pattern.Args, call.Args, m.unify)
	}
	return false
}

func (m *Match) unifySelector(pattern *ast.SelectorExpr, e ast.Expr) bool {
	selector, qualified := e.(*ast.SelectorExpr)
	path, isPackage := rewrite.PackagePath(types.ExprString(pattern.X))
	if !isPackage {
		return qualified && selector.Sel.Name == pattern.Sel.Name && m.unify(pattern.X, selector.X)
	}
	id, _ := e.(*ast.Ident)
	if qualified {
		id = selector.Sel
	}
	obj := m.pass.TypesInfo.Uses[id]
	return is.From(path, obj) && obj.Pkg().Scope().Lookup(pattern.Sel.Name) == obj
}

// Rewrite returns the remedy and the fix, which may be nil.
func (m *Match) Rewrite(src *rewrite.Source) (finding.Remedy, *analysis.SuggestedFix) {
	fix := src.Fix(m.At, "Use the cheaper equal")
	code := fix.Expand(m.row.to, m.Holes)
	fix.ReplaceExpr(m.At, code)
	if m.Unless != "" && (m.Excluded == nil || !m.Excluded(m.pass, m)) {
		fix.Unless(m.Unless)
	}
	if !m.keepsOrder() {
		fix.Unless("a call in the statement changes an operand")
	}
	isComparison := is.A[*ast.BinaryExpr](m.At.Node())
	if isComparison && !is.A[*types.Basic](m.pass.TypesInfo.TypeOf(m.At.Node().(ast.Expr))) {
		fix.Refuse() // a comparison fits a named boolean type, and a call does not
	}
	if !m.row.isCall() && m.At.ParentEdgeKind() == edge.ExprStmt_X {
		fix.Refuse()
	}
	return fix.Offer(rewrite.Advice(code, m.To), m.Clarity)
}

func (r compiledRow) repeats(hole string) bool {
	names := holesOf(r.to.Expr)
	return slices.Contains(names[slices.Index(names, hole)+1:], hole)
}

// isCall reports whether To is a call of a function, which reads its operands when it is called.
func (r compiledRow) isCall() bool {
	call, ok := r.to.Expr.(*ast.CallExpr)
	return ok && types.Universe.Lookup(head(call)) == nil
}

// keepsOrder reports whether the holes have the same values and effects in To as in From.
func (m *Match) keepsOrder() bool {
	x, names := m.pass.Effects, holesOf(m.row.from.Expr)
	for i, name := range names {
		operand := m.Holes[name].Expr
		wasCopied := slices.ContainsFunc(m.Conversions, func(c *ast.CallExpr) bool { return ast.Unparen(c.Args[0]) == operand })
		disturbs := func(laterName string) bool {
			later := m.Holes[laterName].Expr
			return x.Disturbs(later, operand) || wasCopied && x.MayShareBuffer(operand) && !x.Pure(later)
		}
		switch {
		case !m.row.ordered && !x.Pure(operand):
			return false
		case m.row.repeats(name) && !x.CanRepeat(operand):
			return false
		case !m.row.isCall() && x.DisturbedAfter(m.At, operand):
			return false
		case isSink(name): // it is read last on both sides
		case slices.ContainsFunc(names[i+1:], disturbs):
			return false
		}
	}
	return true
}

func isSink(hole string) bool {
	return hole == "dst" || hole == "buf" || hole == "sb" || hole == "file"
}
