// Package calls defines the calls check. See doc.md.
package calls

import (
	_ "embed"

	"github.com/perflint/perflint/internal/check"
)

//go:embed doc.md
var doc string

// Analyzer is the calls check.
var Analyzer = check.New("calls", doc, run)

func run(p *check.Pass) {}
