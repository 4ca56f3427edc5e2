package tune

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
)

// A call is one of a standard function, with each argument in its position.
type call struct {
	site
	*ast.CallExpr
	callee   *types.Func
	receiver ast.Expr // nil for a function
}

// appendForms gives, for a function that allocates its result, the one that appends it.
var appendForms = map[string]string{
	"(time.Time).Format": "AppendFormat", "fmt.Sprintf": "fmt.Appendf",
	"strconv.Itoa": "strconv.AppendInt", "strconv.FormatInt": "strconv.AppendInt", "strconv.FormatUint": "strconv.AppendUint",
	"strconv.FormatFloat": "strconv.AppendFloat", "strconv.Quote": "strconv.AppendQuote",
	"encoding/hex.EncodeToString": "hex.AppendEncode", "encoding/hex.DecodeString": "hex.AppendDecode",
	"(*encoding/base64.Encoding).EncodeToString": "AppendEncode", "(*encoding/base64.Encoding).DecodeString": "AppendDecode",
	"slices.Clone": "append", "bytes.Clone": "append",
}

// resettable lists the constructors of objects that have a Reset method and are costly to make.
var resettable = []string{
	"bufio.NewReader", "bufio.NewReaderSize", "bufio.NewWriter", "bufio.NewWriterSize", "bytes.NewReader", "strings.NewReader",
	"compress/flate.NewWriter", "compress/gzip.NewReader", "compress/gzip.NewWriter", "compress/gzip.NewWriterLevel", "compress/zlib.NewWriter",
	"crypto/md5.New", "crypto/sha1.New", "crypto/sha256.New", "crypto/sha512.New", "hash/crc32.New", "hash/crc32.NewIEEE",
	"hash/fnv.New32", "hash/fnv.New32a", "hash/fnv.New64", "hash/fnv.New64a", "time.NewTimer",
}

// guardable lists the functions for which the remedy is a test that skips the call.
var guardable = []string{
	"encoding/json.Unmarshal", "(*strings.Replacer).Replace", "bytes.Replace", "bytes.ReplaceAll",
	"(*regexp.Regexp).ReplaceAllString", "(*regexp.Regexp).ReplaceAllLiteralString", "(*regexp.Regexp).ReplaceAllStringFunc",
}

// library advises on a call of a standard function.
func (t *tuner) library(s site) advice {
	node, ok := s.Node.(*ast.CallExpr)
	callee := typed.Callee(t.TypesInfo, s.Node)
	if !ok || callee == nil || callee.Pkg() == t.Pkg {
		return advice{}
	}
	c := call{site: s, CallExpr: node, callee: callee}
	if method, ok := typed.MethodOf(t.TypesInfo, node); ok {
		c.receiver = method.X
	}
	isMethodExpr := callee.Signature().Recv() != nil && c.receiver == nil
	if isMethodExpr || len(node.Args) == 1 && is.A[*types.Tuple](t.TypesInfo.TypeOf(node.Args[0])) {
		return advice{}
	}
	if callee.FullName() == "fmt.Errorf" {
		return t.lazyError(c)
	}
	return advice{rule: libraryRule, what: t.allocates(s), remedy: t.cheaper(c)}
}

// allocates says that the callee at s does, or may.
func (t *tuner) allocates(s site) string {
	if s.Sure && !s.Optional {
		return t.Model.CalleeName(s.Node) + " allocates"
	}
	return t.Model.CalleeName(s.Node) + " may allocate"
}

// cheaper returns the remedy for a call, or "".
func (t *tuner) cheaper(c call) string {
	name := c.callee.Origin().FullName()
	if slices.Contains(guardable, name) && !t.Paths.At(c.Pos()).Unconditional() {
		return "" // the test may be there already
	}
	switch name {
	case "(*regexp.Regexp).FindStringSubmatch", "(*regexp.Regexp).FindSubmatch", "(*regexp.Regexp).FindAllStringSubmatch", "(*regexp.Regexp).FindAllSubmatch":
		return cmp.Or(t.submatchIndex(c), t.matchByHand(c))
	case "(*regexp.Regexp).FindAllString", "(*regexp.Regexp).FindAllStringIndex", "(*regexp.Regexp).FindStringSubmatchIndex", "(*regexp.Regexp).Split":
		return t.matchByHand(c)
	case "path.Join", "path/filepath.Join":
		return "join the parts and separators yourself, in one concatenation or one strings.Builder, if none is empty or needs cleaning"
	case "encoding/json.Unmarshal":
		if target, isPointer := typed.Pointee(t.TypesInfo.TypeOf(c.Args[1])); isPointer && is.String(target) {
			return "first take the text between the quotes of " + model.Text(c.Args[0]) + " when it is printable ASCII without \\ or \", if that is usual"
		}
	case "(*regexp.Regexp).ReplaceAllString", "(*regexp.Regexp).ReplaceAllLiteralString", "(*regexp.Regexp).ReplaceAllStringFunc":
		return "call it only when MatchString finds a match in " + model.Text(c.Args[0]) + ", if there is usually none"
	case "(*strings.Replacer).Replace":
		if t.alwaysCopies(c.receiver) {
			return "call it only when strings.ContainsAny finds the start of an old string in " + model.Text(c.Args[0]) + ", if there is usually none"
		}
	case "bytes.Replace", "bytes.ReplaceAll":
		return fmt.Sprintf("use %s itself when bytes.Contains finds no %s in it, if that is usual and the result need not be a copy", model.Text(c.Args[0]), model.Text(c.Args[1]))
	case "runtime.Caller":
		return "get the program counter with runtime.Callers into an array, and keep what runtime.CallersFrames says of each in a map under a lock, if call sites recur"
	case "io.Copy":
		return "use io.CopyBuffer with a buffer from a sync.Pool, if the source has no WriteTo and the destination no ReadFrom"
	case "math/big.NewInt":
		return "allocate the big.Int and a [1]big.Word as fields of one struct, and join them with SetBits and Neg, if the magnitude fits a Word and is seldom 0, and one object less is worth 8 bytes more"
	case "strings.ToLower", "strings.ToUpper":
		return t.foldOnStack(c)
	case "fmt.Sscanf", "fmt.Sscan":
		return "cut " + model.Text(c.Args[0]) + " with package strings and parse the fields with strconv, if its format is fixed and may be read more strictly"
	case "fmt.Sprintf":
		return cmp.Or(t.printedAlone(c), t.appendForm(c, appendForms[name]))
	case "fmt.Sprint", "fmt.Sprintln":
		if c.Ellipsis.IsValid() {
			return fmt.Sprintf("use %s[0] itself when it is the only operand and a string, if that is common and it is no view of a buffer that changes", model.Text(c.Args[0]))
		}
		return t.printedAlone(c)
	case "(net/http.Header).Set":
		return t.sharedHeader(c)
	case "(*net/url.URL).Query", "net/url.ParseQuery":
		return t.scanQuery(c)
	case "net.ParseIP":
		return t.parseIP(c)
	case "context.WithValue":
		return t.ownContext(c)
	case "(*container/list.List).PushFront", "(*container/list.List).PushBack":
		if name := t.ownStruct(t.TypesInfo.TypeOf(c.Args[0])); name != "" {
			return "link each " + name + " through next and prev fields of its own, if it is on one list at a time"
		}
	case "encoding/json.Marshal", "(*encoding/json.Encoder).Encode":
		return t.marshal(c)
	case "encoding/json.NewDecoder":
		if _, method := typed.Method(c.at.Parent().Parent().Node()); method == "Decode" {
			return "read the input into a bytes.Buffer from a sync.Pool and call json.Unmarshal, if its size is bounded and nothing follows the value"
		}
	case "io.ReadAll":
		if t.isTemporary(c.at) {
			return "use ReadFrom on a bytes.Buffer from a sync.Pool" + t.ifNotKept(c.at)
		}
	default:
		if slices.Contains(resettable, name) && t.isTemporary(c.at) {
			return "take one from a sync.Pool and call its Reset" + t.ifNotKept(c.at)
		} else if slices.Contains(resettable, name) && strings.HasPrefix(name, "compress/") { // so large that it pays wherever its life ends
			return "take one from a sync.Pool and call its Reset, and put it back where it is closed, if nothing uses it after that and the pool may hold its memory"
		}
		return cmp.Or(t.splitByHand(c), t.appendForm(c, appendForms[name]), t.reflection(c))
	}
	return ""
}

// alwaysCopies reports whether a Replacer is seen to have several old strings, not all of one byte.
// Any other returns a text without a match as it is.
func (t *tuner) alwaysCopies(replacer ast.Expr) bool {
	if v := t.Effects.Var(replacer); v != nil {
		replacer, _ = t.Effects.Initializer(v)
	}
	made, ok := replacer.(*ast.CallExpr)
	if !ok || typed.CalleeIn(t.TypesInfo, made, "strings") != "NewReplacer" || len(made.Args) <= 2 {
		return false
	}
	for pair := range slices.Chunk(made.Args, 2) {
		if old, known := typed.String(t.TypesInfo, pair[0]); known && len(old) != 1 {
			return true
		}
	}
	return false
}

func (t *tuner) submatchIndex(c call) string {
	if !all(t.uses(c.at), inspected) {
		return ""
	}
	return "call " + c.callee.Name() + "Index and slice " + model.Text(c.Args[0]) + ", where a group that did not match has index -1, if the pattern has over one group"
}

// matchByHand advises on a pattern that stays the same.
func (t *tuner) matchByHand(c call) string {
	if v := t.Effects.Var(c.receiver); v == nil || !is.Global(v) {
		return ""
	}
	return "scan " + model.Text(c.Args[0]) + " with package strings, and use each piece where it is found, if the pattern of " + model.Text(c.receiver) + " is fixed and simple"
}

// splitByHand advises on pieces that are taken by index. A plain loop over them is left to calls/split.
func (t *tuner) splitByHand(c call) string {
	if !splits(c.callee) || c.at.ParentEdgeKind() == edge.RangeStmt_X {
		return ""
	}
	// A failure can split the text again, for its message.
	if uses := slices.DeleteFunc(t.uses(c.at), func(u use) bool { return !t.isWarm(u.at.Node().Pos()) }); !all(uses, inspected) {
		return ""
	}
	return fmt.Sprintf("cut the pieces from %s one by one with %s.Index, if they can be used in order", model.Text(c.Args[0]), c.callee.Pkg().Name())
}

func splits(fn *types.Func) bool {
	return (is.From("strings", fn) || is.From("bytes", fn)) && slices.Contains([]string{"Split", "SplitN", "Fields"}, fn.Name())
}

// printedAlone advises on an empty interface that is formatted by itself.
func (t *tuner) printedAlone(c call) string {
	operands := c.Args
	if c.callee.Name() == "Sprintf" {
		if format, _ := typed.String(t.TypesInfo, operands[0]); format != "%v" && format != "%s" {
			return ""
		}
		operands = operands[1:]
	}
	if len(operands) != 1 || c.Ellipsis.IsValid() || c.callee.Name() == "Sprintln" {
		return ""
	}
	if operand := t.TypesInfo.TypeOf(operands[0]); !is.Interface(operand) || isFamily(operand) || isError(operand) {
		return ""
	}
	return fmt.Sprintf("first try %s.(string), and use that as it is, if it is often a string that is no view of a buffer that changes", model.Text(operands[0]))
}

// foldOnStack advises on text whose case is changed only to look it up.
func (t *tuner) foldOnStack(c call) string {
	uses := t.uses(c.at)
	isKey := func(u use) bool {
		kind := u.at.ParentEdgeKind()
		return u.role == inspected && (kind == edge.IndexExpr_Index || kind == edge.SwitchStmt_Tag)
	}
	if !slices.ContainsFunc(uses, isKey) || slices.ContainsFunc(uses, func(u use) bool { return u.role != inspected && t.isWarm(u.at.Node().Pos()) }) {
		return ""
	}
	return "change the case of each byte into a small array, and write string(array[:n]) in the index or switch itself, if the text is usually short ASCII that needs the change"
}

func (t *tuner) sharedHeader(c call) string {
	value, v := c.Args[1], t.Effects.Var(c.Args[1])
	if t.TypesInfo.Types[value].Value == nil && (v == nil || v.Kind() != types.ParamVar) {
		return ""
	}
	return fmt.Sprintf("assign a package-level []string of capacity 1 under the canonical key, if %s has few values and no code changes the header's element in place", model.Text(value))
}

func (t *tuner) scanQuery(c call) string {
	uses := t.uses(c.at)
	isLookup := func(u use) bool {
		_, method := typed.Method(u.at.Parent().Parent().Node())
		kind := u.at.ParentEdgeKind()
		return kind == edge.IndexExpr_X || kind == edge.RangeStmt_X || kind == edge.SelectorExpr_X && (method == "Get" || method == "Has")
	}
	if len(uses) == 0 || slices.ContainsFunc(uses, func(u use) bool { return !isLookup(u) }) {
		return ""
	}
	return "find the keys in the raw query with strings.Cut and unescape only their values, if few keys are read and none is escaped"
}

func (t *tuner) parseIP(c call) string {
	if all(t.uses(c.at), inspected) && c.at.ParentEdgeKind() == edge.BinaryExpr_X {
		return "first rule out the usual text that is no address, such as one with a port, for which it allocates an error, if it often fails"
	}
	if at, isStored := first(t.uses(c.at), stored); isStored {
		if field, holder := t.fieldAt(at); field != nil {
			return fmt.Sprintf("use netip.ParseAddr, which allows a zone, if %s.%s can be a netip.Addr", typed.Name(holder).Name(), field.Name())
		}
	}
	return ""
}

func (t *tuner) ownContext(c call) string {
	name := t.ownStruct(t.TypesInfo.TypeOf(c.Args[2]))
	if name == "" || t.Effects.Var(c.Args[2]) == nil || t.Effects.Var(c.Args[2]).Kind() != types.LocalVar {
		return ""
	}
	return fmt.Sprintf("let %s embed the parent and answer %s in a Value method of its own, if each %[1]s serves one context and is not reused while that is in use", name, model.Text(c.Args[1]))
}

// ownStruct names the struct of this package that a type points to, or returns "".
func (t *tuner) ownStruct(pointer types.Type) string {
	base, isPointer := typed.Pointee(pointer)
	if name := typed.Name(base); isPointer && is.Struct(base) && name != nil && name.Pkg() == t.Pkg {
		return name.Name()
	}
	return ""
}

func (t *tuner) marshal(c call) string {
	operand := t.TypesInfo.TypeOf(c.Args[0])
	if is.A[*types.Map](operand.Underlying()) && !typed.HasMember(operand, "MarshalJSON") {
		return "put the keys of " + model.Text(c.Args[0]) + " that are known beforehand in a struct, which is encoded without a copy of each key and value, if their order may change"
	}
	if c.receiver == nil && is.String(operand) {
		return "first put " + model.Text(c.Args[0]) + " between quotes yourself when it is printable ASCII without any of \\\"<>&, if that is usual"
	}
	if c.receiver == nil && t.isTemporary(c.at) {
		return "use an Encoder on a bytes.Buffer, both from a sync.Pool, and drop the final newline" + t.ifNotKept(c.at)
	}
	return ""
}

// appendForm advises on a result that is only handed on.
func (t *tuner) appendForm(c call, form string) string {
	if form == "" || !t.isTemporary(c.at) {
		return ""
	}
	remedy := "use " + form + " on a slice from a sync.Pool"
	if !is.String(c.callee.Signature().Results().At(0).Type()) {
		return remedy + t.ifNotKept(c.at)
	}
	uses := t.uses(c.at)
	if len(uses) != 1 || uses[0].role != passed {
		return ""
	}
	receiver, _, _ := t.callOf(uses[0].at)
	if callee := typed.Callee(t.TypesInfo, receiver.Node()); callee == nil || callee.Pkg() != t.Pkg {
		return ""
	}
	return fmt.Sprintf("%s, and give %s a form that takes bytes, if it only copies or reads them", remedy, t.Model.CalleeName(receiver.Node()))
}

// reflection advises on the calls of package reflect that copy a value to the heap.
func (t *tuner) reflection(c call) string {
	if !is.From("reflect", c.callee) || c.receiver == nil {
		return ""
	}
	switch c.callee.Name() {
	case "MapKeys", "MapIndex":
		return fmt.Sprintf("first try %s.Interface() as the usual map type, such as map[string]any, and use that map directly, if one type is common", model.Text(c.receiver))
	case "Convert":
		if _, getter := typed.Method(c.at.Parent().Parent().Node()); getter == "Int" || getter == "Uint" || getter == "Float" {
			return fmt.Sprintf("call %s on %s itself when Can%[1]s is true, if that is usual and the conversion loses no bits", getter, model.Text(c.receiver))
		}
	case "Interface":
		if list, method := typed.Method(t.Values.Origin(c.receiver)); method == "Index" && t.Paths.At(c.CallExpr.Pos()).Loop != nil {
			return fmt.Sprintf("first try %s.Interface() as the usual slice type, and loop over that slice directly, if one type is common and its elements then need no interface", model.Text(list))
		}
		uses := t.uses(c.at)
		if len(uses) != 1 || uses[0].role != passed {
			break
		}
		if _, callee, index := t.callOf(uses[0].at); t.hasBody(callee) && t.isReflected(typed.Inputs(callee)[index]) {
			return fmt.Sprintf("give %s, which calls reflect.ValueOf on it, a form that takes %s itself, if it seldom needs the interface", callee.Name(), model.Text(c.receiver))
		}
	}
	return ""
}

// isReflected reports whether a parameter goes to reflect.ValueOf.
func (t *tuner) isReflected(param *types.Var) bool {
	for _, u := range t.Effects.Uses(param) {
		if typed.CalleeIn(t.TypesInfo, u.Ident.Parent().Node(), "reflect") == "ValueOf" {
			return true
		}
	}
	return false
}
