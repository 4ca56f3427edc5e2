package prealloc

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
)

// A life of a target starts when it gets a value of known length with no capacity to spare, or else
// with its function.
type life struct {
	target
	start     inspector.Cursor // the statement, or for a named result the function's type
	block     inspector.Cursor // whose later statements run only after start
	value     ast.Expr         // nil for an implicit zero value
	isNil     bool
	length    int       // at least 1 if size is set
	size      ast.Expr  // the length that value gives to make, if not 0
	inherited bool      // it has what other code gave it, of which nothing is known
	declares  bool      // start declares the variable
	all       []mention // in the whole function
	after     []mention // from start to the next assignment
}

func (c *checker) lives(t target) []*life {
	all := c.mentions(t)
	def, declared := c.Effects.Def(t.root) // not so the symbol of a type switch
	if !declared || len(all) == 0 || c.Paths.HasGoto(all[0].pos()) {
		return nil
	}
	var lives []*life
	begin := func(l life) {
		l.target, l.all = t, all
		if from := slices.IndexFunc(all, func(m mention) bool { return m.pos() >= l.start.Node().End() }); from >= 0 && (l.inherited || c.measureStart(&l)) {
			l.after = all[from:]
			if end := slices.IndexFunc(l.after, func(m mention) bool { return m.role == sets }); end >= 0 {
				l.after = l.after[:end]
			}
			lives = append(lives, &l)
		}
	}
	if value, ok := c.Effects.Initializer(t.root); ok {
		stmt := def
		for !is.A[ast.Stmt](stmt.Node()) {
			stmt = stmt.Parent()
		}
		if value, ok := c.fieldValue(value, t.root.Type(), t.path); ok && rewrite.InList(stmt) {
			begin(life{start: stmt, block: stmt.Parent(), value: value, declares: true})
		} else if len(t.path) > 0 && rewrite.InList(stmt) {
			begin(life{start: stmt, block: stmt.Parent(), inherited: true, length: 1})
		}
	} else if fn, _ := effects.Func(def); t.root.Kind() == types.ResultVar && len(t.path) == 0 {
		begin(life{start: def.Parent().Parent().Parent(), block: effects.Body(fn), declares: true})
	} else if def.ParentEdgeKind() == edge.Field_Names {
		begin(life{start: def, block: effects.Body(fn), inherited: true, length: 1})
	}
	for _, m := range all {
		if m.role == sets && m.value != nil && rewrite.InList(m.Cursor) {
			begin(life{start: m.Cursor, block: m.Parent(), value: m.value})
		}
	}
	return lives
}

// fieldValue returns what the value of a new struct gives the field at path: nil for its zero value.
func (c *checker) fieldValue(value ast.Expr, t types.Type, path []int) (ast.Expr, bool) {
	if len(path) == 0 {
		return value, true
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
		if address, ok := value.(*ast.UnaryExpr); ok && address.Op == token.AND {
			value = address.X
		} else if call, ok := value.(*ast.CallExpr); ok && c.Effects.Builtin(call) == "new" && c.TypesInfo.Types[call.Args[0]].IsType() {
			value = nil
		} else {
			return nil, false
		}
	}
	fields, isStruct := t.Underlying().(*types.Struct)
	literal, isLiteral := value.(*ast.CompositeLit)
	if !isStruct || value != nil && !isLiteral {
		return nil, false
	}
	field := fields.Field(path[0])
	value = nil
	for i := 0; isLiteral && i < len(literal.Elts); i++ {
		if pair, keyed := literal.Elts[i].(*ast.KeyValueExpr); keyed && types.ExprString(pair.Key) == field.Name() {
			value = pair.Value
		} else if !keyed && i == path[0] {
			value = literal.Elts[i]
		}
	}
	return c.fieldValue(value, field.Type(), path[1:])
}

// measureStart sets the length and nilness of l's first value, and fails if it may have room.
func (c *checker) measureStart(l *life) bool {
	switch value := l.value.(type) {
	case *ast.CompositeLit:
		l.length = len(value.Elts)
		return l.length == 0 || !is.A[*ast.KeyValueExpr](value.Elts[0])
	case *ast.CallExpr:
		if c.Effects.Builtin(value) == "make" {
			if len(value.Args) == 2 && !c.isZero(value.Args[1]) && is.A[*types.Slice](c.Effects.Core(value)) {
				l.length, l.size = 1, value.Args[1]
				return true
			}
			return !slices.ContainsFunc(value.Args[1:], func(size ast.Expr) bool { return !c.isZero(size) })
		}
		l.isNil = c.TypesInfo.Types[value.Fun].IsType() && c.TypesInfo.Types[value.Args[0]].IsNil()
	default:
		l.isNil = value == nil || c.TypesInfo.Types[value].IsNil()
	}
	return l.isNil && is.A[*types.Slice](c.Effects.Core(l.expr))
}

// has reports whether one of mentions has one of roles.
func has(mentions []mention, roles ...role) bool {
	return slices.ContainsFunc(mentions, func(m mention) bool { return slices.Contains(roles, m.role) })
}

// between returns the mentions from pos to end.
func between(mentions []mention, pos, end token.Pos) []mention {
	return slices.DeleteFunc(slices.Clone(mentions), func(m mention) bool { return m.pos() < pos || m.pos() >= end })
}

// keepsNil reports whether the program can tell if the slice is still nil.
func (l *life) keepsNil() bool {
	leavesUnnamed := len(l.path) > 0 || l.root.Kind() == types.ResultVar
	return l.isNil && (leavesUnnamed || has(l.all, testsNil, returns, shares, probes))
}

// exposed reports whether code that does not name the target can reach it.
func (c *checker) exposed(l *life) bool {
	isPrivate := len(l.path) == 0 && c.Effects.Private(l.root) && !c.Effects.Access(l.root).Has(effects.Detached)
	return !l.declares && !isPrivate
}

// standsAlone reports whether the first statement of l does nothing else.
func (c *checker) standsAlone(l *life) bool {
	assign, assigns := l.start.Node().(*ast.AssignStmt)
	_, declares := idiom.SoleDeclaration(c.Pass, l.root)
	assignsAlone, declaresAlone := assigns && len(assign.Lhs) == 1, l.declares && declares
	return len(l.path) == 0 && (assignsAlone || declaresAlone)
}

// dependsOnCapacity reports whether the program may behave differently with another capacity:
// it asks for it, or appends while another reference to the elements exists.
func (l *life) dependsOnCapacity() bool {
	if has(l.all, probes) {
		return true
	}
	for _, m := range l.all {
		if m.role != shares || m.pos() < l.start.Node().Pos() {
			continue
		}
		from := m.pos()
		for loop := range effects.Loops(m.Cursor) {
			if loop.Node().Pos() > l.start.Node().Pos() {
				from = loop.Node().Pos()
			}
		}
		for stmt := range m.Enclosing((*ast.AssignStmt)(nil)) {
			from = min(from, stmt.Node().Pos())
		}
		if has(between(l.all, from, l.root.Parent().End()), fills) {
			return true
		}
	}
	return false
}

// typeText spells the type of a target, as the source does if it can.
func (c *checker) typeText(fix *rewrite.Fix, l *life) string {
	var written ast.Expr
	switch value := l.value.(type) {
	case *ast.CompositeLit:
		written = value.Type
	case *ast.CallExpr:
		if written = value.Fun; c.Effects.Builtin(value) == "make" {
			written = value.Args[0]
		}
	}
	if def, _ := c.Effects.Def(l.root); len(l.path) == 0 && def.ParentEdgeKind() == edge.ValueSpec_Names {
		written = cmp.Or(def.Parent().Node().(*ast.ValueSpec).Type, written)
	}
	if written == nil {
		return fix.Type(c.TypesInfo.TypeOf(l.expr))
	}
	for n := range ast.Preorder(written) {
		id, _ := n.(*ast.Ident)
		if obj := c.TypesInfo.Uses[id]; obj != nil && (obj.Pkg() == nil || obj.Pkg() == c.Pkg) && !fix.Sees(obj) {
			fix.Refuse()
		}
	}
	return c.src.Text(written)
}

// setStart makes value the first value of l, which is written out or declared alone.
func (c *checker) setStart(fix *rewrite.Fix, l *life, value string) {
	if l.value != nil {
		fix.Replace(l.value, value)
	} else {
		fix.Replace(l.start.Node(), l.root.Name()+" := "+value)
	}
}
