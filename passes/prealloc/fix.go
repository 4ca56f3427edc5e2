package prealloc

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
)

// remedy returns the advice for a plan, and a fix if that is sure to keep behaviour.
func (c *checker) remedy(p plan) (string, *analysis.SuggestedFix) {
	fix := c.src.Fix(p.first, "Reserve room for "+p.life.String())
	if !c.provable(p) {
		fix.Refuse()
	}
	var before []string // statements for the place before the run
	if p.hidden {
		before = c.nameOperand(fix, &p)
	}
	advice, built := c.makeRoom(fix, p, before)
	if len(before) > 0 {
		advice += ", after " + before[0]
	}
	return advice, built
}

func (c *checker) makeRoom(fix *rewrite.Fix, p plan, before []string) (string, *analysis.SuggestedFix) {
	for _, name := range p.builtins {
		fix.Builtin(name)
	}
	isMap := is.A[*types.Map](c.Effects.Core(p.expr))
	// A slice that is sure to get an element need not start as nil.
	mayMake := !p.partFull && (!p.keepsNil() || c.positive(p.count) && !p.mayFail)
	name := c.src.Text(p.expr)
	switch {
	case mayMake && p.guard == "" && !p.hidden && c.editable(p):
		made := c.madeWith(fix, p)
		fix.At(p.start).Builtin("make")
		c.setStart(fix, p.life, made)
		return "create it with " + made, fix.Build()
	case mayMake && p.guard == "" && c.relocatable(p):
		made := c.madeWith(fix, p)
		fix.DeleteParagraph(p.start)
		fix.InsertBefore(p.first, append(before, name+" := "+made)...)
		return "create it with " + made, fix.Build()
	case isMap:
		return "create it with " + c.madeWith(fix, p), nil
	case !p.partFull && (p.guard != "" || c.positive(p.count) || !c.hasGrow(p.first.Node().Pos())):
		if p.guard == "" && !c.positive(p.count) {
			p.guard = p.count.String() + " > 0"
		}
		made := c.madeWith(fix, p)
		fix.InsertBefore(p.first, append(before, guarded(p.guard, name+" = "+made))...)
		if p.guard == "" {
			return "first assign it " + made, fix.Build()
		}
		return fmt.Sprintf("if %s, first assign it %s", p.guard, made), fix.Build()
	}
	fix.Require("go1.21")
	grown := fmt.Sprintf("%s = %s(%[1]s, %[3]s)", name, fix.Qualified("slices", "Grow"), p.count)
	fix.InsertBefore(p.first, append(before, guarded(p.guard, grown))...)
	if p.guard != "" {
		grown += " if " + p.guard
	}
	return "first do " + grown, fix.Build()
}

// hasGrow reports whether slices.Grow can be written at pos.
func (c *checker) hasGrow(pos token.Pos) bool {
	_, obj := c.Pkg.Scope().Innermost(pos).LookupParent("slices", pos)
	imported, _ := obj.(*types.PkgName)
	return c.src.Allows(pos, "go1.21") && (obj == nil || imported != nil && imported.Imported().Path() == "slices")
}

func guarded(guard, stmt string) string {
	if guard == "" {
		return stmt
	}
	return "if " + guard + " {\n\t" + stmt + "\n}"
}

// nameOperand gives the operand of the range loop a variable, whose declaration it returns,
// and counts in terms of that.
func (c *checker) nameOperand(fix *rewrite.Fix, p *plan) []string {
	loop, ok := p.loop.Node().(*ast.RangeStmt)
	if !ok || is.Basic(c.TypesInfo.TypeOf(loop.X), types.IsInteger) {
		fix.Refuse() // a method gives the bound, which may be negative or change
		return nil
	}
	name, text := fix.Fresh(rewrite.OperandNames(loop)...), c.src.Text(loop.X)
	fix.Replace(loop.X, name)
	p.terms = slices.Clone(p.terms)
	p.terms[0] = strings.Replace(p.terms[0], "len("+text+")", "len("+name+")", 1)
	return []string{name + " := " + text}
}

// madeWith spells the call of make that has room for the plan.
func (c *checker) madeWith(fix *rewrite.Fix, p plan) string {
	length := ", 0, "
	if is.A[*types.Map](c.Effects.Core(p.expr)) {
		length = ", "
	}
	return fix.Builtin("make") + "(" + c.typeText(fix, p.life) + length + p.count.String() + ")"
}

// typeText spells the type of a target, as its first value does if it can.
func (c *checker) typeText(fix *rewrite.Fix, l *life) string {
	var written ast.Expr
	switch value := l.value.(type) {
	case *ast.CompositeLit:
		written = value.Type
	case *ast.CallExpr:
		if written = value.Fun; c.Effects.Builtin(value) == "make" {
			written = value.Args[0]
		}
	default:
		if spec := loneSpec(l.start); spec != nil && len(l.path) == 0 {
			written = spec.Type
		}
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

// loneSpec returns the only spec of a statement such as "var s []int".
func loneSpec(stmt inspector.Cursor) *ast.ValueSpec {
	if decl, ok := stmt.Node().(*ast.DeclStmt); ok && !decl.Decl.(*ast.GenDecl).Lparen.IsValid() {
		if spec := decl.Decl.(*ast.GenDecl).Specs[0].(*ast.ValueSpec); len(spec.Names) == 1 {
			return spec
		}
	}
	return nil
}

// setStart makes value the first value of l, which is written out or declared alone.
func (c *checker) setStart(fix *rewrite.Fix, l *life, value string) {
	if l.value != nil {
		fix.Replace(l.value, value)
	} else {
		fix.Replace(l.start.Node(), l.root.Name()+" := "+value)
	}
}

// editable reports whether the first value can have the room: the run is sure to follow, and its
// count is known there.
func (c *checker) editable(p plan) bool {
	if p.value == nil && (loneSpec(p.start) == nil || len(p.path) > 0) ||
		p.first.Parent() != p.block || effects.TooLong(p.start.Node().Pos(), p.first.Node().Pos()) {
		return false
	}
	passed := effects.Following(p.start, p.first.Node().Pos()-1)
	if p.isNil && has(between(p.all, passed.Pos(), passed.End()), testsNil, returns, shares) {
		return false
	}
	for n := range ast.Preorder(passed) {
		if is.A[*ast.ReturnStmt](n) || is.A[*ast.BranchStmt](n) {
			return false
		}
	}
	if assign, ok := p.start.Node().(*ast.AssignStmt); !ok || len(assign.Rhs) > 1 || assign.Rhs[0] != p.value {
		passed.List = append(passed.List, p.start.Node().(ast.Stmt))
	}
	passed.Lbrace = p.start.Node().Pos()
	return c.movable(p.count, passed)
}

// relocatable reports whether the declaration can move down to the run.
func (c *checker) relocatable(p plan) bool {
	spec := loneSpec(p.start)
	return standsAlone(p.life) && p.declares && (spec == nil || spec.Type == nil || p.value == nil) &&
		p.first.Parent() == p.block && p.after[0].pos() >= p.first.Node().Pos() && !c.src.Commented(p.start)
}

// standsAlone reports whether the first statement of l does nothing else.
func standsAlone(l *life) bool {
	assign, ok := l.start.Node().(*ast.AssignStmt)
	return len(l.path) == 0 && (ok && len(assign.Lhs) == 1 || loneSpec(l.start) != nil)
}
