// Perflint is a performance linter for Go. Run "perflint help" for its checks and flags.
package main

import (
	"os"

	"github.com/perflint/perflint/internal/host/cli"
)

func main() { os.Exit(cli.Main()) }
