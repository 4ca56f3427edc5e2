package output

import (
	"errors"
	"io"
	"slices"
)

// A Format is the value of -f. Its pointer is a flag.Value.
type Format string

const (
	Text     Format = "text"
	JSON     Format = "json"
	SARIF    Format = "sarif"
	GitHub   Format = "github"
	Markdown Format = "markdown"
	HTML     Format = "html"
)

func (f *Format) String() string { return string(*f) }

// Set accepts the name of a format.
func (f *Format) Set(name string) error {
	if !slices.Contains([]Format{Text, JSON, SARIF, GitHub, Markdown, HTML}, Format(name)) {
		return errors.New("want text, json, sarif, github, markdown or html")
	}
	*f = Format(name)
	return nil
}

// Write writes r to w. All formats but GitHub include r.Errors.
func (r *Report) Write(w io.Writer, format Format, style Style) error {
	switch format {
	case JSON:
		return r.writeJSON(w)
	case SARIF:
		return r.writeSARIF(w)
	case GitHub:
		return r.writeGitHub(w)
	case Markdown:
		return r.writeMarkdown(w)
	case HTML:
		return r.writeHTML(w)
	}
	if style.Terminal {
		return r.writeTerminal(w, style)
	}
	return r.writePlain(w, style.Context)
}
