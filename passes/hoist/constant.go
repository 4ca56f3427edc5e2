package hoist

import (
	"cmp"
	"go/ast"
	"go/constant"
	"go/types"
	"hash/crc32"
	"hash/crc64"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

const computeOnce = "compute it once, in a package-level variable"

// computedOnce moves a pure computation whose operands never change to package level.
func (c *checker) computedOnce(at inspector.Cursor, b binding) (finding.Remedy, *analysis.SuggestedFix) {
	e := at.Node().(ast.Expr)
	if c.Values.CanPanic(e) {
		return finding.Conditional("if it cannot panic, " + computeOnce), nil
	}
	b.title = c.nameFor(e)[0]
	return c.atPackageLevel(at, []ast.Expr{e}, b, computeOnce, finding.Longer), c.toPackageLevel(at, b, c.kindOf(e))
}

// A constructor is a standard function that is costly, and gives equal results for equal arguments.
type constructor struct {
	price     finding.Price
	condition string // for sharing its result
}

const (
	isUnchanged = "if it is valid and nothing changes the result, "
	isValid     = "if it is valid, "
	isReadOnly  = "if nothing changes the result, "
)

var constructors = map[member]constructor{
	{"time", "LoadLocation"}:           {finding.Price{Nanos: 8000, Allocs: 10}, ""},
	{"time", "FixedZone"}:              {finding.Price{Nanos: 80, Allocs: 3}, ""},
	{"time", "ParseDuration"}:          {finding.Price{Nanos: 20}, isValid},
	{"time", "Parse"}:                  {finding.Price{Nanos: 60}, isValid},
	{"encoding/base32", "NewEncoding"}: {finding.Price{Nanos: 100}, isValid},
	{"encoding/base64", "NewEncoding"}: {finding.Price{Nanos: 150}, isValid},
	{"hash/crc32", "MakeTable"}:        {finding.Price{Nanos: 1500, Allocs: 1}, isReadOnly},
	{"hash/crc64", "MakeTable"}:        {finding.Price{Nanos: 1500, Allocs: 1}, isReadOnly},
	{"net", "ParseIP"}:                 {finding.Price{Nanos: 30}, isUnchanged},
	{"net", "ParseCIDR"}:               {finding.Price{Nanos: 100, Allocs: 3}, isUnchanged},
	{"net/netip", "MustParseAddr"}:     {finding.Price{Nanos: 25}, isValid},
	{"net/netip", "MustParsePrefix"}:   {finding.Price{Nanos: 40}, isValid},
	{"net/url", "Parse"}:               {finding.Price{Nanos: 200, Allocs: 1}, isUnchanged},
}

// constructed reports a call of a constructor whose arguments never change.
func (c *checker) constructed(at inspector.Cursor, fn *types.Func) {
	call := at.Node().(*ast.CallExpr)
	made, ok := constructors[member{fn.Pkg().Path(), fn.Name()}]
	if !ok || fn.Signature().Recv() != nil || !all(call.Args, c.Values.Unchanging) {
		return
	}
	if fn.Name() == "MakeTable" && !c.buildsTable(call.Args[0]) {
		return
	}
	cost := check.Cost{
		Rule: ruleConstant, Node: call, Price: made.price,
		What: model.Text(call) + " is computed", Why: "it is inside the function, though its operands never change",
	}
	switch name, _ := typed.String(c.TypesInfo, call.Args[0]); {
	case made.condition != "":
		cost.Remedy = finding.Conditional(made.condition + computeOnce)
	case fn.Name() != "LoadLocation":
		cost.Remedy = c.atPackageLevel(at, call.Args, binding{}, computeOnce, finding.Longer)
	case name == "UTC" || name == "Local":
		return // these are not loaded
	default:
		cost.What, cost.Why = model.Text(call)+" reads and parses a file", ""
		cost.Remedy = c.atPackageLevel(at, call.Args, binding{}, "load it once, with sync.OnceValues at package level", finding.Longer)
	}
	c.Record(cost)
}

// buildsTable reports whether polynomial is a constant for which the CRC packages keep no table.
func (c *checker) buildsTable(polynomial ast.Expr) bool {
	value := c.Values.Constant(polynomial)
	if value == nil {
		return false
	}
	n, _ := constant.Uint64Val(constant.ToInt(value))
	return !slices.Contains([]uint64{crc32.IEEE, crc32.Castagnoli, crc64.ISO, crc64.ECMA}, n)
}

// constantError reports an error with a constant text. It has no fix, because the errors of two
// calls differ, and a program may rely on that.
func (c *checker) constantError(call *ast.CallExpr, fn *types.Func) {
	if made := (member{fn.Pkg().Path(), fn.Name()}); made != (member{"errors", "New"}) && made != (member{"fmt", "Errorf"}) {
		return
	}
	if len(call.Args) == 1 && c.isConstant(call.Args[0]) {
		c.Record(check.Cost{
			Rule: ruleError, Node: call, Price: check.Allocating(1, 16), What: model.Text(call.Fun) + " allocates an error with the same text",
			Remedy: finding.Conditional("if no code tells the errors of two calls apart, declare it once, in a package-level variable"),
		})
	}
}

// constantBytes reports bytes that are copied to the heap only to be written, which package io
// forbids to change or keep them:
//
//	                              var newlineBytes = []byte("\n")
//	w.Write([]byte("\n"))     =>  w.Write(newlineBytes)
func (c *checker) constantBytes(at inspector.Cursor) (reported bool) {
	e := at.Node().(ast.Expr)
	if !c.isWritten(at) {
		return false
	}
	text, ok := c.bytesOf(e)
	if !ok || text == "" || c.Model.Escapes(e) != model.Yes {
		return false
	}
	cost := check.Cost{
		Rule: ruleBytes, Node: e, Price: check.Allocating(1, int64(len(text))),
		What: model.Text(e) + " is allocated", Why: "the compiler cannot see that the writer does not keep it",
	}
	fix := c.src.Fix(at, "Move it to a package-level variable")
	function := c.Paths.Decl(e.Pos()).(*ast.FuncDecl)
	if is.TestFile(c.Fset, e.Pos()) || c.Paths.At(e.Pos()).Cold {
		fix.Refuse()
	} else {
		word := cmp.Or(firstWord(text), "literal")
		name := fix.FreshGlobal(word+"Bytes", globalName(function, "", exported(word)))
		fix.DeclareVar(name+" = "+c.src.Text(e), e)
		fix.Replace(e, name)
	}
	if c.Effects.ReachedByInitializer(c.TypesInfo.Defs[function.Name]) {
		fix.Unless("that changes the order in which the variables are initialized")
	}
	cost.Remedy, cost.Fix = fix.Offer("declare it once, in a package-level variable", finding.Longer)
	c.Record(cost)
	return true
}

// bytesOf returns the content of []byte("constant") or of a literal of constant bytes.
func (c *checker) bytesOf(e ast.Expr) (string, bool) {
	if operand, ok := typed.Converted(c.TypesInfo, e); ok {
		return typed.String(c.TypesInfo, operand)
	}
	literal, ok := e.(*ast.CompositeLit)
	if !ok {
		return "", false
	}
	var content []byte
	for _, element := range literal.Elts {
		value, ok := typed.Integer(c.TypesInfo, element)
		if !ok {
			return "", false
		}
		content = append(content, byte(value))
	}
	return string(content), is.Bytes(c.TypesInfo.TypeOf(e))
}
