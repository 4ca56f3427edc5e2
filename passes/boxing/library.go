package boxing

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/perflint/perflint/internal/checking/idiom"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model/flow"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// library returns the way out that the callee's library offers.
func (g *group) library() finding.Remedy {
	callee := typed.Callee(g.TypesInfo, g.owner)
	if callee == nil {
		return finding.Remedy{}
	}
	call := g.owner.(*ast.CallExpr)
	switch callee.FullName() {
	case "(*sync.Pool).Put":
		return idiom.KeepPooledPointer(g.Pass, g.function.Object, call, "keep *"+g.concrete()+" in the pool, and put back the pointer that Get returned")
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
