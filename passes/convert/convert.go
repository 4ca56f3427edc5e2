// Package convert defines the convert check. See doc.md.
package convert

import (
	_ "embed"

	"github.com/perflint/perflint/internal/check"
)

//go:embed doc.md
var doc string

// Analyzer is the convert check.
var Analyzer = check.New("convert", doc, run)

func run(p *check.Pass) {}
