// Package is holds the small conditions on syntax and types. Package typed holds the look-ups.
package is

import (
	"go/ast"
	"go/token"
	"go/types"
	"go/version"
	"strings"
	"unicode/utf8"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/code/typed"
)

// A reports whether v holds a T.
func A[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

// Global reports whether obj is declared at package level.
func Global(obj types.Object) bool {
	return obj != nil && obj.Pkg() != nil && obj.Parent() == obj.Pkg().Scope()
}

// Local reports whether v is a variable of a function: neither a field nor at package level.
func Local(v *types.Var) bool { return v != nil && !v.IsField() && !Global(v) }

// From reports whether obj belongs to the package with the given path.
func From(path string, obj types.Object) bool {
	return obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == path
}

// Blank reports whether e is _ or left out.
func Blank(e ast.Expr) bool {
	id, ok := e.(*ast.Ident)
	return e == nil || ok && id.Name == "_"
}

// Within reports whether the text of inner is part of that of outer.
func Within(inner, outer ast.Node) bool {
	return outer.Pos() <= inner.Pos() && inner.End() <= outer.End()
}

// Inside reports whether pos is in the text of n.
func Inside(pos token.Pos, n ast.Node) bool { return n.Pos() <= pos && pos < n.End() }

// ShortCircuit reports whether e is && or ||, whose right operand is not always evaluated.
func ShortCircuit(e *ast.BinaryExpr) bool { return e.Op == token.LAND || e.Op == token.LOR }

// PlainAssignment reports whether s is = or :=, which do not read their left side.
func PlainAssignment(s *ast.AssignStmt) bool { return s.Tok == token.ASSIGN || s.Tok == token.DEFINE }

// Postponed reports whether a call is that of a go or defer statement.
func Postponed(call inspector.Cursor) bool {
	return call.ParentEdgeKind() == edge.GoStmt_Call || call.ParentEdgeKind() == edge.DeferStmt_Call
}

// InReturn reports whether the innermost statement around c is a return.
func InReturn(c inspector.Cursor) bool {
	for !A[ast.Stmt](c.Node()) && !A[ast.Decl](c.Node()) {
		c = c.Parent()
	}
	return A[*ast.ReturnStmt](c.Node())
}

// EndedByJump reports whether the last statement of block is a return, break, continue or goto.
func EndedByJump(block *ast.BlockStmt) bool {
	last := len(block.List) - 1
	return last >= 0 && (A[*ast.ReturnStmt](block.List[last]) || A[*ast.BranchStmt](block.List[last]))
}

// AtLeast reports whether the Go version v has what came with a release, such as "go1.21".
// An unknown version counts as the newest.
func AtLeast(v, release string) bool {
	return !version.IsValid(v) || version.Compare(version.Lang(v), release) >= 0
}

// Standard reports whether an import path has the form of one in the standard library.
func Standard(importPath string) bool {
	root, _, _ := strings.Cut(importPath, "/")
	return !strings.Contains(root, ".")
}

// TestFile reports whether pos is in a _test.go file.
func TestFile(fset *token.FileSet, pos token.Pos) bool {
	return TestFileName(fset.File(pos).Name())
}

// UnexportedFunc reports whether fn is a function whose signature no other package and no interface can fix.
func UnexportedFunc(fn *types.Func) bool {
	return fn != nil && !fn.Exported() && fn.Signature().Recv() == nil
}

// RangeOverFunc reports whether n is a loop over a function, whose body is a closure.
func RangeOverFunc(info *types.Info, n ast.Node) bool {
	loop, ok := n.(*ast.RangeStmt)
	return ok && A[*types.Signature](typed.Core(info.TypeOf(loop.X)))
}

// TestFileName reports whether the go command takes a file of that name for a test.
func TestFileName(name string) bool { return strings.HasSuffix(name, "_test.go") }

// ASCII reports whether s has no other characters.
func ASCII(s string) bool {
	return !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf })
}
