package format

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
)

// A builderEdit moves the value of a string variable into a strings.Builder. Reading it stays cheap
// and safe, since String copies nothing and a Builder never overwrites what it has handed out.
type builderEdit struct {
	*checker
	fix  *rewrite.Fix
	v    *types.Var
	name string // of the builder
}

// builderFix makes the variable itself a builder or, failing that, puts one around the loop.
func (k *checker) builderFix(g growth) *analysis.SuggestedFix {
	v := k.Effects.Var(g.target)
	if v == nil || is.Global(v) || k.Effects.Access(v).Has(effects.Addressed|effects.Captured) {
		return nil
	}
	if fix := k.retype(v); fix != nil {
		return fix
	}
	return k.surround(v, g.loop)
}

const builderMessage = "Use a strings.Builder"

// retype changes the declaration of v and all its uses.
//
//	s := "["            var s strings.Builder
//	                    s.WriteString("[")
//	for ... { s += w }  for ... { s.WriteString(w) }
//	return s            return s.String()
func (k *checker) retype(v *types.Var) *analysis.SuggestedFix {
	decl, init, ok := k.soleDeclaration(v)
	if !ok || init != nil && idiom.Names(init, v.Name()) {
		return nil
	}
	e := builderEdit{k, k.src.Fix(decl, builderMessage), v, v.Name()}
	switch text, converts := typed.Converted(k.TypesInfo, init); {
	case init == nil || isEmpty(init) || converts && isEmpty(text):
		e.fix.ReplaceStmt(decl, e.declaration())
	case converts && isLiteral(text):
		e.fix.ReplaceStmt(decl, e.declaration(), e.name+".WriteString("+k.src.Text(text)+")")
	default:
		e.writeTerms(decl, e.declaration(), k.terms(init))
	}
	return e.finish(k.Effects.Uses(v))
}

// soleDeclaration returns the statement that declares v and nothing else.
func (k *checker) soleDeclaration(v *types.Var) (stmt inspector.Cursor, init ast.Expr, ok bool) {
	def, _ := k.Effects.Def(v)
	init, ok = k.Effects.Initializer(v)
	if !ok || v.Kind() != types.LocalVar {
		return stmt, nil, false
	}
	switch parent := def.Parent().Node().(type) {
	case *ast.AssignStmt:
		stmt, ok = def.Parent(), len(parent.Lhs) == 1
	case *ast.ValueSpec:
		stmt, ok = def.Parent().Parent().Parent(), len(parent.Names) == 1 && !def.Parent().Parent().Node().(*ast.GenDecl).Lparen.IsValid()
	}
	return stmt, init, ok && k.src.OwnsLine(stmt)
}

func isLiteral(e ast.Expr) bool {
	lit, ok := e.(*ast.BasicLit)
	return ok && lit.Kind == token.STRING
}

func isEmpty(e ast.Expr) bool { return isLiteral(e) && len(e.(*ast.BasicLit).Value) == len(`""`) }

// surround lets a new builder stand for v during loop.
//
//	                    var b strings.Builder
//	                    b.WriteString(s)
//	for ... { s += w }  for ... { b.WriteString(w) }
//	                    s = b.String()
func (k *checker) surround(v *types.Var, loop inspector.Cursor) *analysis.SuggestedFix {
	if v.Pos() > loop.Node().Pos() || !k.endsBelow(loop, v) {
		return nil
	}
	e := builderEdit{checker: k, fix: k.src.Fix(loop, builderMessage), v: v}
	e.name = e.fix.Fresh("b", "sb", v.Name()+"Builder")
	stmts := []string{e.declaration()}
	if !k.isStillEmpty(v, loop) {
		stmts = append(stmts, e.name+".WriteString("+e.asString(v.Name())+")")
	}
	e.fix.InsertBefore(loop, stmts...)
	e.fix.InsertAfter(loop, v.Name()+" = "+e.value())
	return e.finish(k.Effects.UsesIn(v, loop.Node()))
}

// isStillEmpty reports whether v starts empty and nothing has touched it when loop starts.
func (k *checker) isStillEmpty(v *types.Var, loop inspector.Cursor) bool {
	for outer := range effects.Loops(loop) {
		if v.Pos() < effects.Body(outer).Node().Pos() {
			return false
		}
	}
	init, declared := k.Effects.Initializer(v)
	startsEmpty := v.Kind() == types.ResultVar || declared && (init == nil || isEmpty(init))
	return startsEmpty && !k.Effects.HasGoto(loop) && len(k.Effects.UsesBetween(v, v.Pos(), loop.Node().Pos())) == 0
}

// endsBelow reports whether v is never needed after loop without the statement below it having run.
func (k *checker) endsBelow(loop inspector.Cursor, v *types.Var) bool {
	label := ""
	if labeled, ok := loop.Parent().Node().(*ast.LabeledStmt); ok {
		label = labeled.Label.Name
	}
	counted, ok := loop.Node().(*ast.ForStmt)
	ends := !ok || counted.Cond != nil
	for _, jump := range k.Effects.Jumps(loop) {
		switch stmt := jump.At.Node().(type) {
		case *ast.ReturnStmt:
			if len(stmt.Results) == 0 && v.Kind() == types.ResultVar {
				return false
			}
		case *ast.BranchStmt:
			if jump.Leaves && stmt.Label != nil && stmt.Label.Name != label {
				return false
			}
			ends = ends || stmt.Tok == token.BREAK
		}
	}
	if fn, _ := effects.Func(loop); v.Kind() == types.ResultVar {
		for range fn.Preorder((*ast.DeferStmt)(nil)) {
			return false // it may recover, and the function then returns v as it is
		}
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
		assign, assigned := c.Parent().Node().(*ast.AssignStmt)
		switch {
		case repeated[c.Node()]:
		case !use.Access.Has(effects.Written):
			e.read(c)
		case !assigned || len(assign.Lhs) != 1 || c.ParentEdgeKind() != edge.AssignStmt_Lhs || c.Parent().ParentEdgeKind() == edge.CommClause_Comm:
			return nil
		case len(e.added(assign)) > 0:
			repeated[e.terms(assign.Rhs[0])[0]] = assign.Tok == token.ASSIGN
			e.writeTerms(c.Parent(), "", e.added(assign))
		case isEmpty(assign.Rhs[0]):
			e.fix.Replace(assign, e.name+".Reset()")
		case e.restarts(c.Parent()):
			e.writeTerms(c.Parent(), e.name+".Reset()", e.terms(assign.Rhs[0]))
		default:
			return nil
		}
	}
	return e.fix.Build()
}

// restarts reports whether the assignment stmt may become a Reset and a write. That copies what the
// assignment only shares, which is worth it only inside a loop.
func (e builderEdit) restarts(stmt inspector.Cursor) bool {
	value := stmt.Node().(*ast.AssignStmt).Rhs[0]
	return e.Paths.At(value.Pos()).Loop != nil && e.src.OwnsLine(stmt) && len(e.Effects.UsesIn(e.v, value)) == 0
}

// writeTerms turns stmt into writes of terms, after the statement lead if there is one.
// The terms stay where they are, so that other fixes can edit them too.
func (e builderEdit) writeTerms(stmt inspector.Cursor, lead string, terms []ast.Expr) {
	newline := "\n" + e.src.Indent(stmt.Node().Pos())
	if lead != "" {
		lead += newline
	}
	first, last := terms[0].Pos(), terms[len(terms)-1].End()
	if !e.splitsTerms(stmt, terms) {
		open, closing := e.stringConversion()
		e.fix.ReplaceRange(stmt.Node().Pos(), first, lead+e.name+".WriteString("+open)
		e.fix.Insert(last, closing+")")
		return
	}
	done := stmt.Node().Pos()
	for _, term := range terms {
		open, closing := e.stringConversion()
		if isLiteral(term) {
			open, closing = "", ""
		}
		end := term.End()
		if char, ok := e.operandPiece(term, verbatim).char(); ok {
			e.fix.ReplaceRange(done, end, lead+e.name+".WriteByte("+char)
		} else if r, ok := typed.Converted(e.TypesInfo, term); ok && types.Identical(e.TypesInfo.TypeOf(r), types.Typ[types.Rune]) {
			e.fix.ReplaceRange(done, r.Pos(), lead+e.name+".WriteRune(")
			end, closing = r.End(), ""
		} else {
			e.fix.ReplaceRange(done, term.Pos(), lead+e.name+".WriteString("+open)
		}
		done, lead = end, closing+")"+newline
	}
	e.fix.ReplaceRange(done, last, lead[:len(lead)-len(newline)])
}

// splitsTerms reports whether each term can have a statement of its own.
func (e builderEdit) splitsTerms(stmt inspector.Cursor, terms []ast.Expr) bool {
	pieces := make([]piece, len(terms))
	for i, term := range terms {
		pieces[i] = piece{operand: term, conversion: verbatim}
	}
	multiline := e.Fset.Position(stmt.Node().Pos()).Line != e.Fset.Position(stmt.Node().End()).Line
	return len(terms) == 1 || e.src.OwnsLine(stmt) && !multiline && !e.src.HasComment(stmt.Node().Pos(), stmt.Node().End()) &&
		e.independent(pieces) && !e.mentions(pieces, e.v)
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

// stringConversion returns what goes around a value of the variable's type to make it a string.
func (e builderEdit) stringConversion() (open, closing string) {
	if is.String(e.v.Type()) {
		return "", ""
	}
	return e.fix.Builtin("string") + "(", ")"
}

func (e builderEdit) asString(text string) string {
	open, closing := e.stringConversion()
	return open + text + closing
}
