package lsp

import (
	"go/scanner"
	"go/token"
	"os"
	"slices"
	"strings"

	"go.lsp.dev/uri"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/directive"
	"github.com/perflint/perflint/internal/findings/finding"
)

// ignoreReason stands in an inserted directive until the user writes the real one.
const ignoreReason = "TODO: say why"

// A marker puts findings into the editor's terms.
type marker struct {
	job   job
	texts map[string]*text
}

func newMarker(j job) *marker { return &marker{j, map[string]*text{}} }

// file returns a file as the editor has or would open it.
func (m *marker) file(path string) (documentURI, *text) {
	file, open := m.job.file(path)
	if !open {
		file.URI = documentURI(uri.File(path))
	}
	if m.texts[path] == nil {
		if !open {
			content, _ := os.ReadFile(path) // no span is found in the empty text
			file.Text = string(content)
		}
		m.texts[path] = newText(file.Text, m.job.Encoding)
	}
	return file.URI, m.texts[path]
}

// marks converts the findings that are written in the open file at path.
func (m *marker) marks(path string, findings []finding.Finding) (marks []mark) {
	var continued map[int]int
	for i := range findings {
		f := &findings[i]
		if f.Written().File != path {
			continue
		}
		_, t := m.file(path)
		at, ok := t.locate(f.Written())
		if !ok {
			continue
		}
		k := mark{Diagnostic: m.diagnostic(f, at)}
		if inFile(f) {
			k.FixTitle, k.Fix = f.Fix.Message, t.edits(f.Fix.Edits)
		}
		if continued == nil {
			continued = continuedLines(t)
		}
		if f.Rule.Check() != "directive" {
			k.Ignore = ignoreEdit(t, f.Rule, at.Start.Line, continued)
		}
		marks = append(marks, k)
	}
	return marks
}

// inFile reports whether f has a fix that edits nothing but its own file.
func inFile(f *finding.Finding) bool {
	return f.Fix != nil && !slices.ContainsFunc(f.Fix.Edits, func(e finding.Edit) bool { return e.File != f.Written().File })
}

func (m *marker) diagnostic(f *finding.Finding, at span) diagnostic {
	d := diagnostic{
		Range: at, Severity: severityInformation, Source: source, Code: string(f.Rule),
		Message: strings.TrimSuffix(f.Message(), " ("+string(f.Rule)+")"), // editors show the code
	}
	for _, check := range analyzers.All {
		if f.Rule.Matches(check.Name) {
			d.CodeDescription.Href = check.URL
		}
	}
	for _, step := range f.Related {
		uri, t := m.file(step.Written().File)
		if at, ok := t.locate(step.Written()); ok {
			d.Related = append(d.Related, relatedInfo{location{uri, at}, step.Message})
		}
	}
	return d
}

// ignoreEdit puts a directive above a line, or above the raw string or comment in which it starts.
func ignoreEdit(t *text, rule finding.Rule, line int, continued map[int]int) []textEdit {
	for first, inside := continued[line]; inside; first, inside = continued[line] {
		line = first
	}
	content := t.line(line)
	indent := content[:len(content)-len(strings.TrimLeft(content, " \t"))]
	start := position{Line: line}
	return []textEdit{{span{start, start}, indent + directive.IgnoreComment(rule, ignoreReason) + t.newline()}}
}

// continuedLines maps each line that starts inside a token to the line where that token starts.
func continuedLines(t *text) map[int]int {
	file := token.NewFileSet().AddFile("", -1, len(t.content))
	var s scanner.Scanner
	s.Init(file, []byte(t.content), nil, scanner.ScanComments)
	continued := map[int]int{}
	for pos, tok, literal := s.Scan(); tok != token.EOF; pos, tok, literal = s.Scan() {
		if tok == token.SEMICOLON {
			continue
		}
		for i := range strings.Count(literal, "\n") {
			first := file.PositionFor(pos, false).Line - 1
			continued[first+1+i] = first
		}
	}
	return continued
}
