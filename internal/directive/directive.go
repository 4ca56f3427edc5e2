// Package directive reads //perflint: and //nolint comments.
package directive

import (
	"go/ast"
	"go/token"
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/finding"
)

// Analyzer provides a *Set.
var Analyzer = &analysis.Analyzer{
	Name:       "comments",
	Doc:        "read perflint's directives",
	ResultType: reflect.TypeFor[*Set](),
	Run:        func(*analysis.Pass) (any, error) { return new(Set), nil },
}

// A Set holds the directives of one package.
type Set struct{}

// Ignores reports whether a directive suppresses a finding of rule at pos.
func (s *Set) Ignores(rule finding.Rule, pos token.Pos) bool { return false }

// NoAlloc reports whether fn is marked //perflint:noalloc.
func (s *Set) NoAlloc(fn *ast.FuncDecl) bool { return false }
