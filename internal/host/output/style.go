package output

import (
	"io"
	"os"

	"golang.org/x/term"
)

// A Style says how the Text format looks.
type Style struct {
	Context  int  // -c: lines of source around each position, or -1 for no source
	Terminal bool // for a person: short paths, the source line and a closing summary
	Color    bool
}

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
