// Package hoist defines the hoist check. See doc.md.
package hoist

import (
	_ "embed"

	"github.com/perflint/perflint/internal/check"
)

//go:embed doc.md
var doc string

// Analyzer is the hoist check.
var Analyzer = check.New("hoist", doc, run)

func run(p *check.Pass) {}
