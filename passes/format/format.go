// Package format defines the format check. See doc.md.
package format

import (
	_ "embed"

	"github.com/perflint/perflint/internal/check"
)

//go:embed doc.md
var doc string

// Analyzer is the format check.
var Analyzer = check.New("format", doc, run)

func run(p *check.Pass) {}
