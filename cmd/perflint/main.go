// Perflint is a performance linter for Go. Run "perflint help" for its checks and flags.
package main

import (
	"os"

	"github.com/perflint/perflint/internal/cli"
)

func main() { os.Exit(cli.Main()) }
