// Package dispatch defines the dispatch check. See doc.md.
package dispatch

import (
	_ "embed"

	"github.com/perflint/perflint/internal/check"
)

//go:embed doc.md
var doc string

// Analyzer is the dispatch check.
var Analyzer = check.New("dispatch", doc, run)

func run(p *check.Pass) {}
