// Perflint-gopls is a drop-in for gopls that adds perflint's diagnostics and code actions.
package main

import (
	"os"

	"github.com/perflint/perflint/internal/host/lsp"
)

func main() { os.Exit(lsp.Gopls(os.Args[1:])) }
