package calls

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// An adviser knows a way around the allocations of one function, under a condition that only the
// author can check.
type adviser struct {
	rule   finding.Rule
	since  string            // the release that the remedy needs
	what   string            // the cost, after the function's name
	remedy func(site) string // with its condition, or "" if there is none here
}

// advisers holds them by the full name of the callee.
var advisers = map[string]adviser{
	"(reflect.Value).Interface": {reflectRule, "go1.0", "copies an addressable value only to test its type", site.assertInPlace},
	"(reflect.Value).MapKeys":   {reflectRule, "go1.18", "allocates a slice and a copy of each key", site.rangeOverMap},
	"(reflect.Value).MapIndex":  {reflectRule, "go1.18", "allocates a copy of each value", site.readWithKey},
	"(*reflect.MapIter).Key":    {reflectRule, "go1.18", "allocates a copy of each key", site.readIntoOne},
	"(*reflect.MapIter).Value":  {reflectRule, "go1.18", "allocates a copy of each value", site.readIntoOne},
	"reflect.Append":            {reflectRule, "go1.20", "allocates a new slice header", site.growInPlace},
	"reflect.MakeSlice":         {reflectRule, "go1.20", "allocates a slice header only to be copied", site.makeInPlace},
	"reflect.New":               {reflectRule, "go1.20", "allocates a value that is only copied or tested", site.spareNew},
	"reflect.ValueOf":           {reflectRule, "go1.0", "boxes a value only to be copied", site.setDirectly},

	"context.WithValue": {contextRule, "go1.7", "allocates a second context around the first", site.joinContexts},

	"encoding/json.Unmarshal":         {jsonRule, "go1.0", fillsMap, site.decodeToStruct},
	"(*encoding/json.Decoder).Decode": {jsonRule, "go1.0", fillsMap, site.decodeToStruct},
	"encoding/json.NewDecoder":        {jsonRule, "go1.0", "allocates a decoder that copies bytes already in memory", site.unmarshal},

	"(*encoding/base64.Encoding).DecodeString":   {codingRule, "go1.22", "allocates a result that is not kept", site.decodeOnStack},
	"encoding/hex.DecodeString":                  {codingRule, "go1.22", "allocates a result that is not kept", site.decodeOnStack},
	"(*encoding/base64.Encoding).EncodeToString": {codingRule, "go1.22", "builds a string only to be concatenated", site.encodeInPlace},
	"encoding/hex.EncodeToString":                {codingRule, "go1.22", "builds a string only to be concatenated", site.encodeInPlace},

	"regexp.Compile":     {reuseRule, "go1.0", "compiles its pattern anew", site.cacheRegexp},
	"regexp.MustCompile": {reuseRule, "go1.0", "compiles its pattern anew", site.cacheRegexp},
	"regexp.Match":       {reuseRule, "go1.0", "compiles its pattern anew", site.cacheRegexp},
	"regexp.MatchString": {reuseRule, "go1.0", "compiles its pattern anew", site.cacheRegexp},
	"crypto/hmac.New":    {reuseRule, "go1.0", "allocates two hashes and their pads", site.poolHMAC},
}

const fillsMap = "allocates for each key and value of a map of interfaces"

// A site is a call with each argument in its position.
type site struct {
	checker
	at       inspector.Cursor
	call     *ast.CallExpr
	name     string
	receiver ast.Expr // nil for a function
}

func (k checker) advise(c inspector.Cursor, fn *types.Func) {
	if !lastNames[fn.Name()] || fn.Pkg() == k.Pkg {
		return
	}
	a, ok := advisers[fn.FullName()]
	s := site{checker: k, at: c, call: c.Node().(*ast.CallExpr), name: fn.Name()}
	method, onValue := typed.MethodOf(k.TypesInfo, s.call)
	if onValue {
		s.receiver = method.X
	}
	isPlain := onValue && len(s.call.Args) == 0 || k.listsArguments(s.call, fn)
	if !ok || !isPlain {
		return
	}
	if remedy := a.remedy(s); remedy != "" {
		if !k.src.Allows(s.call.Pos(), a.since) {
			remedy += ", and the module may require " + a.since
		}
		k.Record(check.Cost{Rule: a.rule, Node: s.call, What: s.name + " " + a.what, Remedy: finding.Conditional(remedy), Price: oneAlloc})
	}
}

// uses returns where the first result of the call at c is used: in place, or through the local variable that gets it.
func (k checker) uses(c inspector.Cursor) (all []inspector.Cursor) {
	assign, ok := idiom.Assignment(c)
	if !ok {
		return []inspector.Cursor{c}
	}
	v := k.Effects.Var(assign.Lhs[0])
	if v == nil || v.Kind() != types.LocalVar {
		return []inspector.Cursor{c}
	}
	for _, use := range k.Effects.Uses(v) {
		if len(all) == maxUses {
			return []inspector.Cursor{c}
		} else if !use.Access.Has(effects.Written) {
			all = append(all, use.Ident)
		}
	}
	return all
}

// maxUses keeps the work on one call bounded.
const maxUses = 100

// isStored reports whether the value at c is plainly put somewhere that outlasts its statement.
func (k checker) isStored(c inspector.Cursor) bool {
	switch c.ParentEdgeKind() {
	case edge.AssignStmt_Rhs, edge.CompositeLit_Elts, edge.KeyValueExpr_Value, edge.ReturnStmt_Results, edge.SendStmt_Value:
		return true
	case edge.IndexExpr_Index:
		return c.Parent().ParentEdgeKind() == edge.AssignStmt_Lhs // as a map's key
	case edge.CallExpr_Args:
		return k.Effects.Builtin(c.Parent().Node().(*ast.CallExpr)) == "append"
	}
	return false
}

// methodOn returns the name and the call of the method whose receiver is at c, if there is one.
func methodOn(c inspector.Cursor) (string, inspector.Cursor) {
	if c.ParentEdgeKind() != edge.SelectorExpr_X || c.Parent().ParentEdgeKind() != edge.CallExpr_Fun {
		return "", c
	}
	return c.Parent().Node().(*ast.SelectorExpr).Sel.Name, c.Parent().Parent()
}

// passedTo returns the name of the function or method of a package that has c as an argument, or "".
func (k checker) passedTo(c inspector.Cursor, path string) string {
	if fn := typed.Callee(k.TypesInfo, c.Parent().Node()); fn != nil && c.ParentEdgeKind() == edge.CallExpr_Args && is.From(path, fn) {
		return fn.Name()
	}
	return ""
}

func (s site) joinContexts() string {
	if typed.CalleeIn(s.TypesInfo, s.Values.Origin(s.call.Args[0]), "context") != "WithValue" {
		return ""
	}
	return "use one type that embeds the parent and answers both keys in its Value method, if the first context is not needed by itself"
}

func (s site) decodeToStruct() string {
	target, _ := typed.Pointee(s.TypesInfo.TypeOf(s.call.Args[len(s.call.Args)-1]))
	if target == nil || typed.HasMember(types.NewPointer(target), "UnmarshalJSON") {
		return ""
	}
	if m, ok := target.Underlying().(*types.Map); !ok || !is.Interface(m.Elem()) {
		return ""
	}
	return "decode into a struct, if the keys that matter are known and their case need not match"
}

func (s site) unmarshal() string {
	source, uses := s.call.Args[0], s.uses(s.at)
	if reader := typed.CalleeIn(s.TypesInfo, source, "bytes"); reader != "NewReader" && reader != "NewBuffer" || len(uses) != 1 {
		return ""
	}
	if method, call := methodOn(uses[0]); method != "Decode" || s.Paths.At(call.Node().Pos()).RepeatsSince(s.call.Pos()) {
		return ""
	}
	return "use json.Unmarshal, if text after the first value may be an error and no one expects io.EOF"
}

func (s site) decodeOnStack() string {
	if uses := s.uses(s.at); len(uses) == 0 || slices.ContainsFunc(uses, func(use inspector.Cursor) bool { return !s.fitsStack(use) }) {
		return ""
	}
	return "use AppendDecode on a make([]byte, 0, N) with a constant N, if the result is over 32 bytes and usually fits"
}

func (s site) encodeInPlace() string {
	if sum, ok := s.at.Parent().Node().(*ast.BinaryExpr); !ok || sum.Op != token.ADD {
		return ""
	}
	return "build the whole text with AppendEncode on a make([]byte, 0, N) with a constant N, if this part is over 32 bytes and all usually fits"
}

func (s site) cacheRegexp() string {
	// A regexp that goes into a map is most likely being cached.
	isCached := func(use inspector.Cursor) bool {
		assign, ok := idiom.Assignment(use)
		if !ok {
			return s.passedTo(use, "sync") != ""
		}
		index, ok := assign.Lhs[0].(*ast.IndexExpr)
		return ok && is.A[*types.Map](s.Effects.Core(index.X))
	}
	if s.TypesInfo.Types[s.call.Args[0]].Value != nil || slices.ContainsFunc(s.uses(s.at), isCached) {
		return ""
	}
	return "keep the regexps in a bounded cache by pattern, if patterns recur and nothing calls Longest"
}

func (s site) poolHMAC() string {
	isSum := func(use inspector.Cursor) bool { method, _ := methodOn(use); return method == "Sum" }
	if uses := s.uses(s.at); !slices.ContainsFunc(uses, isSum) || slices.ContainsFunc(uses, s.isStored) {
		return ""
	}
	return "keep a sync.Pool of them with the key and call Reset, if one key serves many messages"
}
