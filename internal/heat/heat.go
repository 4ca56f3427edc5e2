// Package heat says how often each site of a package runs, and why.
package heat

import (
	"go/token"
	"reflect"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/finding"
)

// Analyzer provides a *Map.
var Analyzer = &analysis.Analyzer{
	Name:       "heat",
	Doc:        "estimate how often code runs",
	ResultType: reflect.TypeFor[*Map](),
	Run:        func(*analysis.Pass) (any, error) { return new(Map), nil },
}

// A Map holds the heat of one package. It is safe for concurrent use.
type Map struct{}

// At returns the heat of the code at pos.
func (m *Map) At(pos token.Pos) finding.Heat { return finding.Heat{Level: finding.Hot} }
