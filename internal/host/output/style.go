package output

import (
	"io"
	"os"

	"golang.org/x/term"
)

// StyleFor returns the style that suits w, given the value of -c.
func StyleFor(w io.Writer, context int) Style {
	file, ok := w.(*os.File)
	terminal := ok && term.IsTerminal(int(file.Fd()))
	return Style{
		Context:  context,
		Terminal: terminal,
		Color:    terminal && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}
