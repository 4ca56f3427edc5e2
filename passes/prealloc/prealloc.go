// Package prealloc defines the prealloc check. See doc.md.
package prealloc

import (
	_ "embed"

	"github.com/perflint/perflint/internal/check"
)

//go:embed doc.md
var doc string

// Analyzer is the prealloc check.
var Analyzer = check.New("prealloc", doc, run)

func run(p *check.Pass) {}
