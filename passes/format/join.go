package format

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// An appendForm is the function that appends what another returns as a string.
type appendForm struct {
	name      string
	scratch   int // bytes that the text fits
	isDecimal bool
}

// numberText returns the append form of a call of strconv that formats a number.
func (k *checker) numberText(e ast.Node) (appendForm, bool) {
	switch name := typed.CalleeIn(k.TypesInfo, e, "strconv"); name {
	case "Itoa":
		return appendForm{"AppendInt", 20, true}, true
	case "FormatInt", "FormatUint":
		args := e.(*ast.CallExpr).Args
		base, _ := typed.Integer(k.TypesInfo, args[len(args)-1])
		return appendForm{"Append" + name[len("Format"):], 20, base == 10}, base == 10 || base == 16
	case "FormatFloat":
		args := e.(*ast.CallExpr).Args
		var constants []int // the letter, the precision and the bits
		for _, arg := range args[1:] {
			if n, ok := typed.Integer(k.TypesInfo, arg); ok {
				constants = append(constants, int(n))
			}
		}
		if len(constants) == 3 {
			room := floatRoom(byte(constants[0]), constants[1], constants[2])
			return appendForm{"AppendFloat", room, false}, room > 0
		}
	}
	return appendForm{}, false
}

// checkNumber reports a number that gets a string of its own only to be joined to other text.
//
//	strconv.Itoa(n) + "ms"      string(strconv.AppendInt(make([]byte, 0, 20), int64(n), 10)) + "ms"
//
// Next to a literal, the compiler does not copy the bytes for the conversion.
func (k *checker) checkNumber(c inspector.Cursor) {
	if !is.A[*ast.BinaryExpr](c.Parent().Node()) {
		return
	}
	call, sum := c.Node().(*ast.CallExpr), c
	form, ok := k.numberText(call)
	for n := 0; ok && n < maxPieces && isSum(sum.Parent().Node()); n++ {
		sum = sum.Parent()
	}
	if !ok || is.A[*types.Tuple](k.TypesInfo.TypeOf(call.Args[0])) || isSum(sum.Parent().Node()) {
		return
	}
	if !slices.ContainsFunc(k.joined(sum.Node().(ast.Expr)), piece.isText) {
		return
	}
	d := k.draft(numberRule, c, "Build the number on the stack", "strconv."+form.name+" on the stack")
	args := k.src.Between(call.Args[0].Pos(), call.Args[len(call.Args)-1].End())
	if len(call.Args) == 1 {
		args = d.fix.Expand(widened, rewrite.Holes{"x": {Expr: call.Args[0]}}) + ", 10"
	}
	d.code = []string{fmt.Sprintf("%s(%s(%s, %s))", d.fix.Builtin("string"), d.fix.Qualified("strconv", form.name), d.scratch(form.scratch), args)}
	if form.isDecimal {
		d.unless("the number is usually below 100, whose text costs nothing")
	}
	d.reads(finding.Obscure)
	d.fix.Replace(call, d.code[0])
	d.record(check.Cost{
		Node: call, Price: finding.Price{Nanos: 12, Allocs: 1},
		What: types.ExprString(call.Fun) + " may allocate a string only to be joined",
	})
}

var widened = rewrite.MustTemplate("int64(x)")

func isSum(n ast.Node) bool {
	sum, ok := n.(*ast.BinaryExpr)
	return ok && sum.Op == token.ADD
}

var anyBytes = effects.Pointees(types.Typ[types.Byte])

// checkRun reports the additions to the local string v that directly follow its
// concatenation at c. Each copies the whole.
//
//	s := name + ":"             s := name + ":" +
//	s += value                      value
func (k *checker) checkRun(c inspector.Cursor, v *types.Var) {
	// Nothing else may see the string between two additions, or after a panic in one.
	isHidden := k.Effects.Private(v) && v.Kind() != types.ResultVar && !k.Effects.Access(v).Has(effects.Detached)
	if !isHidden || !rewrite.InList(c) {
		return
	}
	if previous, ok := c.PrevSibling(); ok && k.joinsInto(previous) == v && k.addsTo(c, v) {
		return // it is part of that one's run
	}
	last := c.Node().(*ast.AssignStmt)
	d, terms := k.draft(joinRule, c, "Join the parts at once", ""), k.terms(last.Rhs[0])
	var additions []ast.Node
	for next, ok := c.NextSibling(); ok && k.addsTo(next, v) && len(terms) < maxPieces; next, ok = next.NextSibling() {
		addition := next.Node().(*ast.AssignStmt)
		// The earlier parts are now copied after this one is evaluated.
		if slices.ContainsFunc(terms, k.Effects.MayShareBuffer) && len(k.Effects.Writers(addition.Rhs[0], anyBytes)) > 0 {
			d.unless("a later call reuses the bytes of an earlier part")
		}
		d.fix.ReplaceRange(last.End(), addition.Rhs[0].Pos(), " +"+d.fix.Continuation())
		last, terms, additions = addition, append(terms, k.terms(addition.Rhs[0])...), append(additions, addition)
	}
	if len(additions) == 0 {
		return
	}
	if !k.Effects.CanJoin(terms...) {
		d.unless("a later call changes an earlier part")
	}
	d.code = []string{"one concatenation"}
	d.reads(finding.Longer)
	d.record(check.Cost{
		Node: additions[0], Also: additions[1:], Subject: v.Name(), What: "each += copies all of " + v.Name() + " to a new string",
		Price: finding.Price{Nanos: 25 * float64(len(additions)), Allocs: len(additions)},
	})
}

// joinsInto returns the variable to which the statement at c adds text, or gives a new concatenation.
func (k *checker) joinsInto(c inspector.Cursor) *types.Var {
	assign, ok := c.Node().(*ast.AssignStmt)
	if !ok || len(assign.Lhs) != 1 || !k.isString(assign.Lhs[0]) {
		return nil
	}
	if assign.Tok == token.ADD_ASSIGN || len(k.terms(assign.Rhs[0])) > 1 {
		return k.Effects.Var(assign.Lhs[0])
	}
	return nil
}

// addsTo reports whether the statement at c is v += e on one line, where e does not read v.
func (k *checker) addsTo(c inspector.Cursor, v *types.Var) bool {
	if k.joinsInto(c) != v || c.Node().(*ast.AssignStmt).Tok != token.ADD_ASSIGN {
		return false
	}
	return len(k.Effects.UsesIn(v, c.Node())) == 1 && !strings.Contains(k.src.Text(c.Node()), "\n")
}

// checkCollected reports strings that a loop builds only to collect them for the call of strings.Join at c.
//
// It has no fix, because a builder takes more bytes than Join for a few long parts.
func (k *checker) checkCollected(c inspector.Cursor) {
	if typed.CalleeIn(k.TypesInfo, c.Node(), "strings") != "Join" {
		return
	}
	v := k.Effects.Var(c.Node().(*ast.CallExpr).Args[0])
	if v == nil || v.Kind() != types.LocalVar || len(k.Effects.Uses(v)) > maxPieces {
		return
	}
	var parts []ast.Node
	for _, use := range k.Effects.Uses(v) {
		part, isFill := k.collectedBy(use.Ident)
		switch parent := use.Ident.Parent(); {
		case isFill && part != nil && k.isBuilt(part) && k.Paths.At(part.Pos()).Loop != nil:
			parts = append(parts, part)
		case isFill, parent == c, is.A[*ast.CallExpr](parent.Node()) && k.Effects.Builtin(parent.Node().(ast.Expr)) == "len":
		default:
			return // something else needs the parts, as sorting does
		}
	}
	if len(parts) > 0 {
		k.Record(check.Cost{
			Rule: joinRule, Node: parts[0], Also: parts[1:], Subject: v.Name(), Price: finding.Price{Nanos: 25, Allocs: 1},
			What:   "a string is built only to be collected in " + v.Name() + " and joined",
			Remedy: finding.Conditional("write its parts and the separator to a strings.Builder, unless they are few and long"),
		})
	}
}

// collectedBy reports whether the name at c is part of s = append(s, x) or s[i] = x. It returns x
// for the first s only.
func (k *checker) collectedBy(c inspector.Cursor) (x ast.Expr, ok bool) {
	for stmt := range c.Enclosing((*ast.AssignStmt)(nil)) {
		assign := stmt.Node().(*ast.AssignStmt)
		if index, ok := assign.Lhs[0].(*ast.IndexExpr); ok && index.X == c.Node() {
			return assign.Rhs[0], assign.Tok == token.ASSIGN && len(assign.Lhs) == 1
		}
		call, _ := assign.Rhs[0].(*ast.CallExpr)
		if k.Effects.Builtin(assign.Rhs[0]) != "append" || len(call.Args) != 2 || !k.Effects.Same(assign.Lhs[0], call.Args[0]) {
			break
		}
		if assign.Lhs[0] == c.Node() {
			return call.Args[1], true
		}
		return nil, call.Args[0] == c.Node()
	}
	return nil, false
}
