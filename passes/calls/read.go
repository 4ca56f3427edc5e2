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

// checkReadAll reports an io.ReadAll whose input has a size that the code knows. There is no fix,
// since a size may be wrong or hostile.
func (k checker) checkReadAll(c inspector.Cursor, _ *types.Func) {
	call := c.Node().(*ast.CallExpr)
	var remedy string
	switch source := ast.Unparen(k.Values.Origin(call.Args[0])).(type) {
	case *ast.CallExpr:
		remedy = k.readKnownSize(source)
	case *ast.SelectorExpr:
		t := k.TypesInfo.TypeOf(source.X)
		isMessage := t != nil && (is.Named(t, "net/http", "Request") || is.Named(t, "net/http", "Response"))
		if isMessage && source.Sel.Name == "Body" {
			remedy = readFull(types.ExprString(source.X)+".ContentLength") + " is known and can be trusted"
		}
	}
	if remedy == "" && is.Named(k.TypesInfo.TypeOf(call.Args[0]), "os", "File") {
		remedy = "use os.ReadFile, which asks for the size, if the file is opened only to be read whole"
	}
	if remedy != "" {
		k.Record(check.Cost{
			Rule: readAllRule, Node: call, What: "ReadAll grows its buffer step by step",
			Remedy: finding.Conditional(remedy), Price: finding.Price{Nanos: 300, Allocs: 3},
		})
	}
}

// readKnownSize returns the remedy for the reader that source makes, or "".
func (k checker) readKnownSize(source *ast.CallExpr) string {
	fn := typed.Callee(k.TypesInfo, source)
	if fn == nil || len(source.Args) != fn.Signature().Params().Len() {
		return ""
	}
	switch fn.FullName() {
	case "io.LimitReader", "io.NewSectionReader":
		// A constant, or one byte more than some size, is an upper bound.
		size := source.Args[len(source.Args)-1]
		if sum, ok := size.(*ast.BinaryExpr); k.TypesInfo.Types[size].Value != nil || ok && k.integer(sum.Y) == 1 {
			return ""
		}
		return readFull(types.ExprString(size)) + " is exact and can be trusted"
	case "bytes.NewReader", "bytes.NewBuffer", "strings.NewReader":
		return "copy " + types.ExprString(source.Args[0]) + " at once, if nothing else uses the reader"
	}
	return ""
}

func readFull(size string) string {
	return "use io.ReadFull on make([]byte, " + size + "), if that size"
}

// checkReadLine reports a line that a bufio.Reader copies, though only pieces of it are used.
func (k checker) checkReadLine(c inspector.Cursor, fn *types.Func) {
	assign, ok := idiom.Assignment(c)
	if !ok || assign.Tok != token.DEFINE || is.Blank(assign.Lhs[0]) {
		return
	}
	isKeptWhole := func(use effects.Use) bool {
		kind := use.Ident.ParentEdgeKind()
		isPiece := kind == edge.SliceExpr_X || kind == edge.IndexExpr_X
		return !isPiece && !k.Effects.UsedUp(use.Ident) && !k.Effects.Borrowed(use.Ident)
	}
	if slices.ContainsFunc(k.Effects.Uses(k.Effects.Var(assign.Lhs[0])), isKeptWhole) {
		return
	}
	k.Record(check.Cost{
		Rule: lineRule, Node: c.Node(), What: fn.Name() + " allocates a copy of the line", Price: oneAlloc,
		Remedy: finding.Conditional("use ReadSlice, if lines fit the reader's buffer and no piece is needed after the next read"),
	})
}
