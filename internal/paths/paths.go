// Package paths tells, within one function, which code is on a failure path, which repeats and
// which runs on every normal call.
package paths

import (
	"go/ast"
	"go/token"
	"reflect"

	"golang.org/x/tools/go/analysis"
)

// Analyzer provides *Paths. It runs on dependencies too, so it does its work on demand.
var Analyzer = &analysis.Analyzer{
	Name:       "paths",
	Doc:        "classify the paths through each function",
	ResultType: reflect.TypeFor[*Paths](),
	Run:        func(*analysis.Pass) (any, error) { return new(Paths), nil },
}

// Paths classifies the code of one package. It is safe for concurrent use.
type Paths struct{}

// A Place describes a position relative to the top-level function around it.
type Place struct {
	Cold   bool     // on a path that ends in a panic, an exit or a non-nil error, or that runs once
	Always bool     // on every path through the function that is not cold
	Loop   ast.Node // the innermost loop that repeats the position, or nil
}

// At classifies pos.
func (p *Paths) At(pos token.Pos) Place { return Place{} }
