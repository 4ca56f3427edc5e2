// Package calls defines the calls check. See doc.md.
package calls

import (
	_ "embed"
	"go/ast"
	"go/types"
	"maps"
	"path"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the calls check.
var Analyzer = check.New("calls", doc, run)

var (
	sortRule     = finding.Declare("calls/sort", "package sort does what package slices does without interfaces")
	splitRule    = finding.Declare("calls/split", "a string is split into a slice that is not needed")
	joinRule     = finding.Declare("calls/join", "the result of strings.Join is only copied into a longer string")
	sumRule      = finding.Declare("calls/sum", "Sum(nil) allocates a digest that is not kept")
	binaryRule   = finding.Declare("calls/binary", "package binary encodes or decodes one fixed-size integer")
	appendRule   = finding.Declare("calls/append", "a value is formatted into a string only to be appended or written")
	testRule     = finding.Declare("calls/test", "a result is built only to be tested")
	headerRule   = finding.Declare("calls/header", "a constant header key is not canonical")
	timerRule    = finding.Declare("calls/timer", "time.After makes a timer that need not be new")
	readAllRule  = finding.Declare("calls/readall", "io.ReadAll grows a buffer whose size is known")
	lineRule     = finding.Declare("calls/line", "a bufio.Reader copies a line that is not kept")
	mapCopyRule  = finding.Declare("calls/mapcopy", "maps.Copy fills a map that was made without a size")
	errorRule    = finding.Declare("calls/error", "a parser allocates an error that is only compared with nil")
	scratchRule  = finding.Declare("calls/scratch", "an append function gets an empty slice, and its result is not kept")
	submatchRule = finding.Declare("calls/submatch", "the strings of a regexp's groups are put in a slice that is not kept")
	reflectRule  = finding.Declare("calls/reflect", "package reflect allocates a value that could be read or set in place")
	contextRule  = finding.Declare("calls/context", "context.WithValue wraps the result of another")
	jsonRule     = finding.Declare("calls/json", "JSON is decoded into a map of interfaces, or streamed from memory")
	codingRule   = finding.Declare("calls/coding", "base64 or hex allocates a result that is only a temporary")
	reuseRule    = finding.Declare("calls/reuse", "a regexp or an HMAC is built anew from input that may recur")
)

type checker struct {
	*check.Pass
	src *rewrite.Source
}

func run(p *check.Pass) {
	k := checker{p, rewrite.New(p.Pass)}
	for m := range table.Matches(p, k.src) {
		remedy, fix := m.Rewrite(k.src)
		p.Record(check.Cost{Rule: m.Rule, Node: m.At.Node(), What: m.What, Remedy: remedy, Price: m.Price, Fix: fix})
	}
	for c := range p.Nodes((*ast.CallExpr)(nil)) {
		call := c.Node().(*ast.CallExpr)
		fn := typed.Callee(p.TypesInfo, call)
		if fn == nil || fn.Pkg() == nil || is.Postponed(c) {
			continue
		}
		k.advise(c, fn)
		if !k.listsArguments(call, fn) {
			continue
		}
		if rule := ruleFor(fn); rule != nil && fn.Pkg() != p.Pkg {
			rule(k, c, fn)
		} else if k.isEmpty(call.Args[0]) {
			k.checkScratch(c, fn)
		}
	}
}

// listsArguments reports whether call has arguments, and each is for the parameter in its position.
func (k checker) listsArguments(call *ast.CallExpr, fn *types.Func) bool {
	if len(call.Args) == 0 || is.A[*types.Tuple](k.TypesInfo.TypeOf(call.Args[0])) {
		return false
	}
	_, onValue := typed.MethodOf(k.TypesInfo, call)
	return onValue || fn.Signature().Recv() == nil
}

type rule func(checker, inspector.Cursor, *types.Func)

// rules holds the rewrites that reach beyond one expression, by the full name of the callee.
var rules = func() map[string]rule {
	all := map[string]rule{
		"(hash.Hash).Sum":                     checker.checkSum,
		"encoding/binary.Read":                checker.checkBinaryRead,
		"encoding/binary.Write":               checker.checkBinaryWrite,
		"io.ReadAll":                          checker.checkReadAll,
		"io/ioutil.ReadAll":                   checker.checkReadAll,
		"strings.Join":                        checker.checkJoin,
		"strings.SplitSeq":                    checker.checkCollected,
		"(*bufio.Reader).ReadBytes":           checker.checkReadLine,
		"(*bufio.Reader).ReadString":          checker.checkReadLine,
		"maps.Copy":                           checker.checkMapCopy,
		"strings.ToLower":                     checker.checkCaseSwitch,
		"strings.ToUpper":                     checker.checkCaseSwitch,
		"sort.Slice":                          checker.checkSort,
		"sort.SliceStable":                    checker.checkSort,
		"time.After":                          checker.checkAfter,
		"(*regexp.Regexp).FindStringSubmatch": checker.checkSubmatch,
	}
	for _, name := range splitters {
		all["strings."+name], all["bytes."+name] = checker.checkSplit, checker.checkSplit
	}
	for _, name := range []string{"Add", "Del", "Get", "Set", "Values"} {
		all["(net/http.Header)."+name], all["(net/textproto.MIMEHeader)."+name] = checker.checkHeader, checker.checkHeader
	}
	for name := range guards {
		all[name] = checker.checkGuard
	}
	return all
}()

// lastNames spares most calls the cost of a full name.
var lastNames = func() map[string]bool {
	names := map[string]bool{}
	for _, name := range slices.AppendSeq(slices.Collect(maps.Keys(rules)), maps.Keys(advisers)) {
		names[path.Ext(name)[1:]] = true
	}
	return names
}()

func ruleFor(fn *types.Func) rule {
	if !lastNames[fn.Name()] {
		return nil
	}
	return rules[fn.FullName()]
}

// integer returns the value of a constant, or -1.
func (k checker) integer(e ast.Expr) int64 {
	if n, ok := typed.Integer(k.TypesInfo, e); ok {
		return n
	}
	return -1
}
