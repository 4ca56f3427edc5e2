// Package copies defines the copies check. See doc.md.
package copies

import (
	_ "embed"

	"github.com/perflint/perflint/internal/check"
)

//go:embed doc.md
var doc string

// Analyzer is the copies check.
var Analyzer = check.New("copies", doc, run)

func run(p *check.Pass) {}
