// Package layout defines the layout check. See doc.md.
package layout

import (
	_ "embed"

	"github.com/perflint/perflint/internal/check"
)

//go:embed doc.md
var doc string

// Analyzer is the layout check.
var Analyzer = check.New("layout", doc, run)

func run(p *check.Pass) {}
