// Package escape defines the escape check. See doc.md.
package escape

import (
	_ "embed"

	"github.com/perflint/perflint/internal/check"
)

//go:embed doc.md
var doc string

// Analyzer is the escape check.
var Analyzer = check.New("escape", doc, run)

func run(p *check.Pass) {}
