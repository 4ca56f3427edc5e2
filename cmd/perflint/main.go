// Perflint is a performance linter for Go.
package main

import (
	"flag"

	"golang.org/x/tools/go/analysis/multichecker"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/settings"
)

func main() {
	settings.RegisterFlags(flag.CommandLine)
	multichecker.Main(analyzers.All...)
}
