package tune

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
)

// piecewise lists the functions of strings and bytes whose result a loop can write piece by piece.
var piecewise = []string{"Join", "Map", "Repeat", "Replace", "ReplaceAll", "ToLower", "ToUpper"}

// makesText reports whether fn, which may be nil, is a standard function whose text could be written to any place.
func makesText(fn *types.Func) bool {
	if fn == nil {
		return false
	}
	isOfText := (is.From("strings", fn) || is.From("bytes", fn)) && fn.Signature().Recv() == nil
	return isOfText && slices.Contains(piecewise, fn.Name()) || appendForms[fn.FullName()] != "" && is.String(fn.Signature().Results().At(0).Type())
}

func isText(t types.Type) bool { return is.String(t) || is.Bytes(t) }

// intermediate advises on a concatenation or a standard call whose text only becomes part of a longer one.
func (t *tuner) intermediate(s site) advice {
	callee := typed.Callee(t.TypesInfo, s.Node)
	copier, isPart := t.longerText(s.at)
	if !isPart || !makesText(callee) && !is.A[*ast.BinaryExpr](s.Node) {
		return advice{}
	}
	a := advice{rule: libraryRule, what: model.Text(s.Node) + " is allocated", why: "it is only copied"}
	if callee != nil {
		a.what = t.Model.CalleeName(s.Node) + " allocates its result"
	}
	switch destination := t.destination(copier); {
	case callee != nil && appendForms[callee.FullName()] != "":
		if destination == nil { // calls/append and format know the others
			a.remedy = "build the whole text in one []byte on the stack, with " + appendForms[callee.FullName()] + ", if its length has a usual bound"
		}
	case destination == nil:
		a.remedy = "write its pieces and the rest of the text to one strings.Builder, if Grow can be told their length"
	case !is.Interface(t.TypesInfo.TypeOf(destination)):
		a.remedy = "add its pieces to " + model.Text(destination) + " one by one, if that usually has room for them"
	}
	if a.remedy != "" && typed.CalleeIn(t.TypesInfo, s.Node, "strings") == "Join" {
		a.remedy += " and there are usually several" // Join returns a lone one as it is
	}
	return a
}

// longerText returns an operation that copies the text at c, if all uses do so: a concatenation, a
// write, an append or strings.Join.
func (t *tuner) longerText(c inspector.Cursor) (copier ast.Node, ok bool) {
	for _, u := range t.uses(c) {
		switch parent := u.at.Parent().Node(); {
		case u.role == copied && !t.isConversion(parent):
			copier = parent
		case t.joinOf(u) != nil:
			copier = t.joinOf(u)
		case u.role != inspected || u.at.ParentEdgeKind() != edge.CallExpr_Args: // len
			return nil, false
		}
	}
	return copier, copier != nil
}

// joinOf returns the call of strings.Join that gets the literal of which u is an element, if nothing else does.
// A list that a loop fills is left to format/join.
func (t *tuner) joinOf(u use) ast.Node {
	if u.at.ParentEdgeKind() != edge.CompositeLit_Elts {
		return nil
	}
	uses := t.uses(u.at.Parent())
	if len(uses) != 1 || typed.CalleeIn(t.TypesInfo, uses[0].at.Parent().Node(), "strings") != "Join" {
		return nil
	}
	return uses[0].at.Parent().Node()
}

// destination returns the slice or writer that copier adds to. It is nil if copier makes a new string.
func (t *tuner) destination(copier ast.Node) ast.Expr {
	call, ok := copier.(*ast.CallExpr)
	if !ok || typed.CalleeIn(t.TypesInfo, call, "strings") == "Join" {
		return nil
	}
	if method, ok := typed.MethodOf(t.TypesInfo, call); ok {
		return method.X
	}
	return call.Args[0] // of append, copy or io.WriteString
}

// keptText advises on a string that a loop builds to keep.
func (t *tuner) keptText(s site) advice {
	isBuilt := s.Call == nil || makesText(typed.Callee(t.TypesInfo, s.Node))
	if !isBuilt || !is.String(t.typeAt(s.at)) || !t.isKeptByLoop(s) {
		return advice{}
	}
	if v := t.Effects.Var(idiom.Target(s.at)); is.Local(v) && t.Paths.At(s.Node.Pos()).RepeatsSince(v.Pos()) {
		return advice{} // the next iteration replaces it, and a builder would keep them all
	}
	a := advice{rule: chunkRule, remedy: "write it to one strings.Builder that has room for many, and slice its String" + ifLoopMakesMany}
	if s.Call != nil {
		a.rule, a.what = libraryRule, t.Model.CalleeName(s.Node)+" allocates its result"
	}
	return a
}

// key advises on a string that is made to be the key of a map.
func (t *tuner) key(s site) advice {
	uses := t.uses(s.at)
	isKey := func(u use) bool {
		index, ok := u.at.Parent().Node().(*ast.IndexExpr)
		return ok && index.Index == u.at.Node() && is.A[*types.Map](t.Effects.Core(index.X))
	}
	i := slices.IndexFunc(uses, isKey)
	if i < 0 || !is.Basic(t.typeAt(s.at), types.IsString) {
		return advice{}
	}
	a := advice{rule: memoRule, what: model.Text(s.Node) + " is allocated", why: "it is the key of a map"}
	operand, converts := typed.Converted(t.TypesInfo, s.Node)
	callee := typed.Callee(t.TypesInfo, s.Node)
	isOnlyKey := !slices.ContainsFunc(uses, func(u use) bool { return !isKey(u) && t.isWarm(u.at.Node().Pos()) })
	switch {
	case is.A[*ast.BinaryExpr](s.Node), callee != nil && callee.FullName() == "fmt.Sprintf":
		if isOnlyKey {
			table := model.Text(uses[i].at.Parent().Node().(*ast.IndexExpr).X)
			a.remedy = "key " + table + " by a struct of the parts, if no code needs its keys as text and other parts never give the same key"
		}
	case callee != nil && callee.FullName() == "strings.Join":
		if all(uses, inspected) {
			a.remedy = "append the parts to a []byte on the stack, and write string(b) in the index itself, if there are usually several and their length has a usual bound"
		}
	case converts && is.Bytes(t.TypesInfo.TypeOf(operand)):
		a.remedy = "first look " + model.Text(s.Node) + " up in a map of the usual keys to themselves, which copies nothing, if a few keys recur"
	case callee != nil && changesCase(callee):
		a.remedy = fmt.Sprintf("first look %s up in a map that has the results for the usual keys, if a few keys recur", model.Text(s.Node.(*ast.CallExpr).Args[0]))
	}
	return a
}

func changesCase(fn *types.Func) bool {
	return slices.Contains([]string{"strings.ToLower", "strings.ToUpper", "net/textproto.CanonicalMIMEHeaderKey", "net/http.CanonicalHeaderKey"}, fn.FullName())
}

// unchanged advises on a function that rebuilds a text piece by piece, even if no piece changes.
func (t *tuner) unchanged(sites []site) {
	signature := t.Object.Signature()
	if signature.Results() == nil || !isText(signature.Results().At(0).Type()) {
		return
	}
	differs := func(v *types.Var) bool { return !types.Identical(v.Type(), signature.Results().At(0).Type()) }
	texts := slices.DeleteFunc(slices.Collect(signature.Params().Variables()), differs)
	if len(texts) != 1 || !t.isOnlyScanned(texts[0]) {
		return
	}
	makers := t.makers(t.Object, 0)
	addsText := func(maker ast.Node) bool {
		at, _ := t.Inspector.Root().FindNode(maker)
		_, method := typed.Method(at.Parent().Parent().Node())
		writes := strings.HasPrefix(method, "Write") || at.ParentEdgeKind() == edge.CallExpr_Args && is.A[*ast.Ident](maker)
		return is.A[*ast.BinaryExpr](maker) || writes && t.Paths.At(maker.Pos()).Loop == nil && t.Paths.At(maker.Pos()).Always
	}
	first := slices.IndexFunc(sites, func(s site) bool {
		return slices.ContainsFunc(makers, func(maker ast.Node) bool { return is.Within(maker, s.Node) })
	})
	if first < 0 || slices.ContainsFunc(makers, addsText) {
		return
	}
	t.record(sites[first], advice{
		rule: lazyRule, what: t.Object.Name() + " builds its result", why: "it never returns " + texts[0].Name() + " itself", also: makers,
		remedy: fmt.Sprintf("first scan %s, and return it as it is if nothing in it is to change, if that is usual and the result may share its memory", texts[0].Name()),
	})
}

// isOnlyScanned reports whether a loop reads the parameter v, and no return statement names it.
func (t *tuner) isOnlyScanned(v *types.Var) (inLoop bool) {
	for _, u := range t.Effects.Uses(v) {
		if is.InReturn(u.Ident) && t.isWarm(u.Ident.Node().Pos()) {
			return false
		}
		isIndexed := u.Ident.ParentEdgeKind() == edge.IndexExpr_X && t.Paths.At(u.Ident.Node().Pos()).Loop != nil
		inLoop = inLoop || isIndexed || u.Ident.ParentEdgeKind() == edge.RangeStmt_X
	}
	return inLoop
}

// extendedField advises on a string in a field that gets one character at a time.
//
//	l.text += string(r)      l.text = utf8.AppendRune(l.text, r)
func (t *tuner) extendedField(s site) advice {
	assign, ok := s.Node.(*ast.AssignStmt)
	if !ok || assign.Tok != token.ADD_ASSIGN || !is.A[*ast.SelectorExpr](assign.Lhs[0]) {
		return advice{}
	}
	field, _ := typed.Object(t.TypesInfo, assign.Lhs[0]).(*types.Var)
	if field == nil || !field.IsField() || field.Exported() {
		return advice{}
	}
	operand, converts := typed.Converted(t.TypesInfo, assign.Rhs[0])
	if !converts || !is.Basic(t.TypesInfo.TypeOf(operand), types.IsInteger) {
		return advice{}
	}
	return advice{
		rule: regrowRule, what: "all of " + model.Text(assign.Lhs[0]) + " is copied to add a character",
		remedy: "make " + field.Name() + " a []byte, add to it with utf8.AppendRune, empty it with [:0] and convert it where it is read, " +
			"if it is read far less often than it is extended and the struct that holds it is not copied",
	}
}
