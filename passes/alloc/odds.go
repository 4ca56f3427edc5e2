package alloc

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// oddsOf judges a call that allocates on some of its callee's paths, by way of a chain of calls.
func oddsOf(call *finding.Alloc, chain []string) finding.Odds {
	odds, isKnown := lookups[call.Callee.Package+"."+call.Callee.Name]
	switch {
	case call.Certainty != finding.Sometimes:
		return finding.Likely
	case isKnown:
		return odds
	case call.OwnCallee && call.Usual > 0: // a library has such sites for its first call, as rand.Intn does
		return finding.Likely
	case call.Result != "": // to make it is what the callee is for
		return finding.Likely
	case len(chain) == 1: // the callee's own code
		return finding.Likely
	}
	return finding.Remote
}

// lookups are the functions whose result could be new memory, but as a rule is not: they find it, or
// find their argument in the wanted form already.
var lookups = map[string]finding.Odds{
	"reflect.StructTag.Get": finding.Remote, "reflect.StructTag.Lookup": finding.Remote,
	"reflect.PointerTo": finding.Remote, "reflect.PtrTo": finding.Remote, "reflect.Value.Addr": finding.Remote,
	"reflect.Value.Interface": finding.Unlikely, // it copies an addressable value

	"net/http.Header.Get": finding.Remote, "net/http.Header.Values": finding.Remote,
	"net/textproto.MIMEHeader.Get": finding.Remote, "net/textproto.MIMEHeader.Values": finding.Remote,
	"net/http.CanonicalHeaderKey": finding.Unlikely, "net/textproto.CanonicalMIMEHeaderKey": finding.Unlikely,

	"net/url.(*URL).EscapedPath": finding.Unlikely, "net/url.(*URL).EscapedFragment": finding.Unlikely,
	"net/url.PathUnescape": finding.Unlikely, "net/url.QueryUnescape": finding.Unlikely,
	"path.Clean": finding.Unlikely, "path/filepath.Clean": finding.Unlikely,
	"path.Dir": finding.Unlikely, "path/filepath.Dir": finding.Unlikely,
	"strconv.Unquote": finding.Unlikely,

	// These have the numbers below 100 ready.
	"strconv.Itoa": finding.Unlikely, "strconv.FormatInt": finding.Unlikely, "strconv.FormatUint": finding.Unlikely,
}

// doublesSlice reports whether node replaces a slice that has proved too short by a multiple of it, which
// happens as seldom as the growth by append.
//
//	buf = make([]byte, 2*len(buf))
func (n *noter) doublesSlice(node ast.Node) bool {
	call, ok := node.(*ast.CallExpr)
	if !ok || typed.Builtin(n.TypesInfo, call) != "make" {
		return false
	}
	size, ok := ast.Unparen(call.Args[len(call.Args)-1]).(*ast.BinaryExpr)
	if !ok || size.Op != token.MUL {
		return false
	}
	v := cmp.Or(n.measured(size.X), n.measured(size.Y))
	isReplaced := func(use effects.Use) bool { return assigned(use.Ident) == call }
	return v != nil && slices.ContainsFunc(n.Effects.UsesIn(v, n.Paths.Decl(call.Pos())), isReplaced)
}

// measured returns the variable whose len or cap e is, or nil.
func (n *noter) measured(e ast.Expr) *types.Var {
	if call, ok := e.(*ast.CallExpr); ok {
		if name := typed.Builtin(n.TypesInfo, call); name == "len" || name == "cap" {
			return n.Effects.Var(call.Args[0])
		}
	}
	return nil
}

// resultName names t, or the first of several results, if its values can refer to new memory.
func (n *noter) resultName(t types.Type) string {
	if t = firstResult(t); t == nil || t == typed.Error {
		return ""
	}
	switch core := t.Underlying().(type) {
	case *types.Interface:
		return "any"
	case *types.Slice, *types.Map:
		t = core
	case *types.Basic:
		if core.Kind() != types.String {
			return ""
		}
	case *types.Struct, *types.Array, *types.Tuple:
		return ""
	}
	return n.Model.TypeName(withoutNames(t))
}

func firstResult(t types.Type) types.Type {
	if results, ok := t.(*types.Tuple); ok && results.Len() > 0 {
		return results.At(0).Type()
	}
	return t
}
