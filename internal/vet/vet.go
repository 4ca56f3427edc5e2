// Package vet lets the go command run perflint: go vet -vettool, go vet -fix and go fix -fixtool.
package vet

import (
	"flag"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/settings"
)

// Invoked reports whether args are those that the go command passes to a vet tool.
func Invoked(args []string) bool {
	return slices.Equal(args, []string{"-flags"}) || slices.Equal(args, []string{"-V=full"}) ||
		len(args) > 0 && strings.HasSuffix(args[len(args)-1], ".cfg")
}

// Main answers one call of the go command and returns the exit code.
func Main(args []string) int {
	settings.RegisterFlags(flag.CommandLine)
	unitchecker.Main(analyzers.All...)
	return 0
}
