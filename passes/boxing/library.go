package boxing

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// library returns the way out that the callee's library offers.
func (g *group) library(call *ast.CallExpr) finding.Remedy {
	callee := typed.Callee(g.TypesInfo, call)
	switch callee.FullName() {
	case "(*sync.Pool).Put":
		return g.pool(call)
	case "(*sync.Map).Store", "(*sync.Map).LoadOrStore":
		return finding.Conditional("use a typed map under a mutex, if goroutines seldom contend for it")
	case "container/heap.Push":
		return finding.Conditional("append the element and call heap.Fix on it, if the Push method only appends")
	}
	if callee.Pkg() == nil || !slices.Contains(loggers, callee.Pkg().Path()) || g.rule() != variadic {
		return finding.Remedy{}
	}
	if slices.Contains(verbose, callee.Name()) && g.Paths.At(call.Pos()).Unconditional() {
		return finding.Conditional("test the level before the call, if it is usually off")
	}
	if is.From("log/slog", callee) && slices.Contains(leveled, callee.Name()) && !slices.ContainsFunc(g.sites, lacksAttr) {
		return finding.Proven("use LogAttrs with typed attributes", finding.Obscure)
	}
	return finding.Remedy{}
}

var (
	loggers = []string{"log/slog", "github.com/sirupsen/logrus", "go.uber.org/zap"}
	verbose = []string{"Debug", "DebugContext", "Debugf", "Debugln", "Debugw", "Trace", "Tracef", "Traceln"}
	leveled = []string{"Debug", "DebugContext", "Info", "InfoContext", "Warn", "WarnContext", "Error", "ErrorContext", "Log"}
)

// lacksAttr reports whether a slog.Attr would have to box the value too.
func lacksAttr(site *flow.Site) bool {
	switch t := types.Unalias(site.Source.Type).(type) {
	case *types.Basic:
		return t.Info()&types.IsComplex != 0
	default:
		return !is.Named(t, "log/slog", "Attr") && !is.Named(t, "time", "Duration") && !is.Named(t, "time", "Time")
	}
}

// pool advises on a value that is put in a sync.Pool. The pointer has to travel from Get to Put, so
// the package must see both, and the value must not pass through its API.
func (g *group) pool(put *ast.CallExpr) finding.Remedy {
	text := "keep *" + g.concrete() + " in the pool, and put back the pointer that Get returned"
	operand, _ := typed.Method(put)
	if pool, ok := typed.Object(g.TypesInfo, operand).(*types.Var); ok && !pool.Exported() && unexportedFunc(g.function.Object) {
		return finding.Proven(text, finding.AsClear)
	}
	return finding.Conditional(text + ", if that can be passed along")
}
