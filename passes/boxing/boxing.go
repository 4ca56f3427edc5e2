// Package boxing defines the boxing check. See doc.md.
package boxing

import (
	_ "embed"

	"github.com/perflint/perflint/internal/check"
)

//go:embed doc.md
var doc string

// Analyzer is the boxing check.
var Analyzer = check.New("boxing", doc, run)

func run(p *check.Pass) {}
