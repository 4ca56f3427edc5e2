// Package lsp is perflint's language server, alone or in front of gopls.
package lsp

import (
	"context"
	"errors"
	"io"
)

// Serve runs the language server on one connection, until the editor exits or closes it.
func Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	return errors.ErrUnsupported
}
