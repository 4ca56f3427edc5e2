// Package dispatch defines the dispatch check. See doc.md.
package dispatch

import (
	_ "embed"
	"fmt"
	"go/ast"
	"go/types"
	"sync"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/findings/finding"
)

//go:embed doc.md
var doc string

// Analyzer is the dispatch check.
var Analyzer = check.New("dispatch", doc, run)

var indirect = finding.Declare("dispatch/indirect", "a call of an interface method stays indirect")

// nanosPerCall is what an interface call costs beyond an inlined one.
const nanosPerCall = 1

type finder struct {
	*check.Pass
	methods    map[string][]*model.Function // declared in the package, by name
	positional map[*types.Var]bool          // fields that a literal without keys sets
}

// A call is an indirect call of an interface method.
type call struct {
	*ast.CallExpr
	receiver ast.Expr
	method   *types.Func
}

func run(p *check.Pass) {
	f := &finder{Pass: p, methods: map[string][]*model.Function{}}
	for _, function := range p.Model.Functions() {
		if m := function.Object; m != nil && m.Signature().Recv() != nil && !p.InTestFile(m.Pos()) {
			f.methods[m.Name()] = append(f.methods[m.Name()], function)
		}
	}
	for function := range p.Functions() {
		var calls []call
		inLoop := map[ast.Node][]call{}
		for _, c := range function.Graph.OwnCalls() {
			if !function.Graph.Dispatches(&c) {
				continue
			}
			selector := ast.Unparen(c.Node.(*ast.CallExpr).Fun).(*ast.SelectorExpr)
			found := call{c.Node.(*ast.CallExpr), selector.X, p.TypesInfo.Uses[selector.Sel].(*types.Func)}
			calls = append(calls, found)
			if loop := p.Paths.At(found.Lparen).Loop; loop != nil && f.light(found) {
				inLoop[loop] = append(inLoop[loop], found)
			}
		}
		allocating := sync.OnceValue(func() map[ast.Node]bool { return f.allocatingLoops(function) })
		advised := map[string]bool{} // receivers: one remedy serves all their loops
		for _, c := range calls {
			loop, receiver := p.Paths.At(c.Lparen).Loop, types.ExprString(c.receiver)
			peers := inLoop[loop]
			tight := len(peers) > 0 && peers[0] == c && !advised[receiver] && f.tight(loop, peers) && !allocating()[loop]
			advised[receiver] = advised[receiver] || tight
			f.record(c, loop, len(peers), tight)
		}
	}
}

// record notes a call. The first in a tight loop stands for the others.
func (f *finder) record(c call, loop ast.Node, calls int, tight bool) {
	name := model.Text(c.Fun)
	cost := check.Cost{
		Rule: indirect, Node: model.Span{From: c.Pos(), To: c.Lparen}, Runs: c.Lparen, Subject: name, Worth: finding.Minor, Price: finding.Price{Nanos: nanosPerCall},
		What:   fmt.Sprintf("%s is called through the interface %s", name, f.Model.TypeName(f.TypesInfo.TypeOf(c.receiver))),
		Advice: "a profile-guided build can devirtualize it",
	}
	if tight {
		cost.Worth, cost.Price.Nanos = finding.Cost, float64(calls*nanosPerCall)
		if calls > 1 {
			cost.What += fmt.Sprintf(", as one of %d such calls,", calls)
		}
		if only := f.onlyType(c.receiver, 0); only != nil && !f.Effects.MayChange(loop, c.receiver) {
			cost.Advice = "only " + f.Model.TypeName(only) + " reaches it, so assert that type once before the loop"
		} else if only != nil {
			cost.Advice = "only " + f.Model.TypeName(only) + " reaches it, so use that type"
		} else if bulk := f.bulkMethod(c); bulk != "" {
			cost.Advice = "handle many elements in one call of " + bulk
		} else if !counted(loop) {
			// With nothing to change in the source, the loop must be the point of its function.
			cost.Worth = finding.Modest
		}
	}
	f.Record(cost)
}

// bulkMethods lists, for methods that handle one element, those that handle many.
var bulkMethods = map[string]string{
	"ReadByte": "Read", "ReadRune": "Read", "WriteByte": "Write", "WriteRune": "WriteString",
}

// bulkMethod returns a method of the same interface that does the call's work for a slice.
func (f *finder) bulkMethod(c call) string {
	name := c.method.Name()
	for _, bulk := range []string{bulkMethods[name], name + "All", name + "Many", name + "Batch", name + "Slice"} {
		if obj, _, _ := types.LookupFieldOrMethod(f.TypesInfo.TypeOf(c.receiver), true, f.Pkg, bulk); bulk != "" && obj != nil {
			if _, ok := obj.(*types.Func); ok {
				return bulk
			}
		}
	}
	return ""
}
