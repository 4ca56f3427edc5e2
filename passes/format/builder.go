package format

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
)

// A builderEdit sends what is added to a string variable to a strings.Builder. Reading that stays
// cheap and safe, since String copies nothing and a Builder never overwrites what it has handed out.
//
// Only what a loop adds goes there, so a loop that adds nothing still allocates nothing.
type builderEdit struct {
	*checker
	fix   *rewrite.Fix
	v     *types.Var
	name  string // of the builder
	whole bool   // the builder holds all of v
}

// builderFix makes the variable itself a builder or, failing that, puts one around the loop.
func (k *checker) builderFix(g growth) *analysis.SuggestedFix {
	v := k.Effects.Var(g.target)
	if v == nil || is.Global(v) || k.Effects.Access(v).Has(effects.Addressed|effects.Captured) {
		return nil
	}
	if k.Model.VarEscapes(v) != model.No {
		return nil // the body of a range over a function has it, and would take the larger builder to the heap
	}
	if fix := k.retype(v); fix != nil {
		return fix
	}
	return k.surround(v, g.loop)
}

const builderTitle = "Use a strings.Builder"

// retype changes the declaration of v and all its uses.
//
//	s := ""             var s strings.Builder
//	for ... { s += w }  for ... { s.WriteString(w) }
//	return s            return s.String()
func (k *checker) retype(v *types.Var) *analysis.SuggestedFix {
	decl, ok := idiom.SoleDeclaration(k.Pass, v)
	writtenOutsideLoops := func(use effects.Use) bool {
		loop := k.Paths.At(use.Ident.Node().Pos()).Loop
		return use.Access.Has(effects.Written) && (loop == nil || loop.Pos() < v.Pos())
	}
	if !ok || !k.startsEmpty(v) || slices.ContainsFunc(k.Effects.Uses(v), writtenOutsideLoops) {
		return nil
	}
	e := builderEdit{checker: k, fix: k.src.Fix(decl, builderTitle), v: v, name: v.Name(), whole: true}
	e.fix.ReplaceStmt(decl, e.declaration())
	return e.finish(k.Effects.Uses(v))
}

func (k *checker) startsEmpty(v *types.Var) bool {
	value, declared := k.Effects.Initializer(v)
	if text, converts := typed.Converted(k.TypesInfo, value); converts {
		value = text
	}
	isZero := value == nil || isEmpty(value)
	return v.Kind() == types.ResultVar || declared && isZero
}

func isEmpty(e ast.Expr) bool {
	lit, ok := e.(*ast.BasicLit)
	return ok && lit.Kind == token.STRING && len(lit.Value) == len(`""`)
}

// surround collects what loop adds to v in a new builder.
//
//	                    var b strings.Builder
//	for ... { s += w }  for ... { b.WriteString(w) }
//	                    s += b.String()
func (k *checker) surround(v *types.Var, loop inspector.Cursor) *analysis.SuggestedFix {
	if v.Pos() > loop.Node().Pos() || !k.endsBelow(loop, v) {
		return nil
	}
	e := builderEdit{checker: k, fix: k.src.Fix(loop, builderTitle), v: v, whole: k.isStillEmpty(v, loop)}
	e.name = e.fix.Fresh("b", "sb", v.Name()+"Builder")
	operator := " += "
	if e.whole {
		operator = " = "
	}
	e.fix.InsertBefore(loop, e.declaration())
	e.fix.InsertAfter(loop, v.Name()+operator+e.value())
	return e.finish(k.Effects.UsesIn(v, loop.Node()))
}

// isStillEmpty reports whether v starts empty and nothing has touched it when loop starts.
func (k *checker) isStillEmpty(v *types.Var, loop inspector.Cursor) bool {
	start := loop.Node().Pos()
	outer := k.Paths.At(start).Loop
	startsOnce := !k.Paths.HasGoto(start) && (outer == nil || k.Paths.At(v.Pos()).Loop == outer)
	return startsOnce && k.startsEmpty(v) && len(k.Effects.UsesBetween(v, v.Pos(), start)) == 0
}

// endsBelow reports whether v is never needed after loop without the statement below it having run.
func (k *checker) endsBelow(loop inspector.Cursor, v *types.Var) bool {
	isResult := v.Kind() == types.ResultVar
	if isResult && k.Paths.ReturnsUnnamed(loop.Node()) {
		return false
	}
	counted, ok := loop.Node().(*ast.ForStmt)
	ends := !ok || counted.Cond != nil
	for _, jump := range k.Paths.Jumps(loop.Node()) {
		branch, ok := jump.Stmt.(*ast.BranchStmt)
		if !ok || !jump.Leaves {
			continue
		}
		own, _ := loop.Parent().Node().(*ast.LabeledStmt)
		if branch.Label != nil && (own == nil || own.Label.Name != branch.Label.Name) {
			return false
		}
		ends = true
	}
	return ends
}

func (e builderEdit) declaration() string {
	return "var " + e.name + " " + e.fix.Qualified("strings", "Builder")
}

// finish rewrites the uses and builds the fix.
func (e builderEdit) finish(uses []effects.Use) *analysis.SuggestedFix {
	repeated := map[ast.Node]bool{} // the second s of s = s + w
	for _, use := range uses {
		c := use.Ident
		e.fix.At(c)
		assign, _ := c.Parent().Node().(*ast.AssignStmt)
		assigned := c.ParentEdgeKind() == edge.AssignStmt_Lhs && len(assign.Lhs) == 1
		switch {
		case repeated[c.Node()]:
		case assigned && len(e.added(assign)) > 0:
			repeated[e.terms(assign.Rhs[0])[0]] = assign.Tok == token.ASSIGN
			e.writeTerms(c.Parent(), e.added(assign))
		case e.whole && !use.Access.Has(effects.Written):
			e.read(c)
		default:
			return nil
		}
	}
	return e.fix.Build()
}

// writeTerms turns stmt into writes of terms, which grow the builder once at most, as += allocated once.
// A lone term stays where it is, so that other fixes can edit it too.
func (e builderEdit) writeTerms(stmt inspector.Cursor, terms []ast.Expr) {
	if len(terms) > 1 {
		if len(terms) > maxPieces || len(e.Effects.UsesBetween(e.v, terms[0].Pos(), stmt.Node().End())) > 0 {
			e.fix.Refuse()
			return
		}
		d := &draft{checker: e.checker, fix: e.fix}
		d.split(stmt, e.piecesOf(terms), d.writerAt(e.name))
		return
	}
	method, arg, closing := ".WriteString(", terms[0], ")"
	if r, ok := typed.Converted(e.TypesInfo, arg); ok && types.Identical(e.TypesInfo.TypeOf(r), types.Typ[types.Rune]) {
		method, arg = ".WriteRune(", r
	} else if !is.String(e.v.Type()) && !is.A[*ast.BasicLit](arg) {
		method, closing = method+e.fix.Builtin("string")+"(", "))"
	}
	e.fix.ReplaceRange(stmt.Node().Pos(), arg.Pos(), e.name+method)
	e.fix.ReplaceRange(arg.End(), stmt.Node().End(), closing)
}

// read replaces a read of the variable, by Len where the length is all that counts.
func (e builderEdit) read(c inspector.Cursor) {
	switch parent := c.Parent().Node().(type) {
	case *ast.CallExpr:
		if e.Effects.Builtin(parent) == "len" {
			e.fix.Replace(parent, e.name+".Len()")
			return
		}
	case *ast.BinaryExpr:
		if (parent.Op == token.EQL || parent.Op == token.NEQ) && isEmpty(parent.Y) {
			e.fix.Replace(parent, e.name+".Len() "+parent.Op.String()+" 0")
			return
		}
	}
	e.fix.Replace(c.Node(), e.value())
}

// value spells the builder's content with the variable's type.
func (e builderEdit) value() string {
	if is.String(e.v.Type()) {
		return e.name + ".String()"
	}
	return e.fix.Type(e.v.Type()) + "(" + e.name + ".String())"
}
