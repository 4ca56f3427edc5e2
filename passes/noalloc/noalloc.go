// Package noalloc defines the noalloc check. See doc.md.
package noalloc

import (
	_ "embed"

	"github.com/perflint/perflint/internal/check"
)

//go:embed doc.md
var doc string

// Analyzer is the noalloc check.
var Analyzer = check.New("noalloc", doc, run)

func run(p *check.Pass) {}
