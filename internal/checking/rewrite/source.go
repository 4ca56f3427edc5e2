// Package rewrite builds suggested fixes that compile when applied alone, in every build of their file.
//
// A check makes one Source per pass and one Fix per finding. A Fix collects edits and refusals, so
// a check need not test each step:
//
//	fix := src.Fix(call, "Use strconv.Itoa")
//	fix.ReplaceExpr(call, fix.Qualified("strconv", "Itoa")+"("+src.Text(arg)+")")
//	cost.Fix = fix.Build() // nil if strconv is shadowed, a comment would be lost, ...
//
// All text that enters or leaves this package has "\n" line ends. Build restores the file's own.
package rewrite

import (
	"bytes"
	"go/ast"
	"go/token"
	"go/types"
	"sort"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/code/effects"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/code/model"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/support/weakmap"
)

// A Source gives access to the text of a package, reading each file when it is first needed.
// It is not safe for concurrent use.
type Source struct {
	pass  *analysis.Pass
	files map[*token.File]*file
	funcs map[ast.Node]*function

	effects  *effects.Index
	model    *model.Model
	survey   *survey.Survey
	imports  *survey.Table
	callers  *survey.Table
	bindings weakmap.Map[ast.Node, []binding]
	taken    names // see globals
	helpers  map[helperKey]helper
}

type file struct {
	*ast.File
	token *token.File
	text  []byte // nil if the file cannot be read as it was parsed
}

// New returns the Source of the package under analysis.
func New(pass *analysis.Pass) *Source {
	s := &Source{
		pass: pass, files: map[*token.File]*file{}, funcs: map[ast.Node]*function{},
		effects: pass.ResultOf[effects.Analyzer].(*effects.Index), survey: pass.ResultOf[survey.Analyzer].(*survey.Survey),
		model:   pass.ResultOf[model.Analyzer].(*model.Model),
		helpers: map[helperKey]helper{},
	}
	s.imports = s.survey.TableWithBenchmarks("imports", s.noteImportUses)
	s.callers = s.survey.Table("callers of inlinable", s.noteCallers)
	return s
}

func (s *Source) file(pos token.Pos) *file {
	tok := s.pass.Fset.File(pos)
	if f, ok := s.files[tok]; ok {
		return f
	}
	f := &file{File: typed.FileAt(s.pass.Files, pos), token: tok}
	if text, err := s.pass.ReadFile(tok.Name()); err == nil && len(text) == tok.Size() {
		f.text = text
	}
	s.files[tok] = f
	return f
}

// Text returns n as it is written.
func (s *Source) Text(n ast.Node) string {
	if e, ok := n.(ast.Expr); ok && s.file(n.Pos()).text == nil {
		return types.ExprString(e) // good enough for a message; Build refuses
	}
	return s.Between(n.Pos(), n.End())
}

// Between returns the text from pos to end.
func (s *Source) Between(pos, end token.Pos) string {
	return strings.ReplaceAll(s.file(pos).between(pos, end), "\r\n", "\n")
}

// Indent returns the white space that starts the line of pos.
func (s *Source) Indent(pos token.Pos) string {
	f := s.file(pos)
	line := f.between(f.lineStart(pos), pos)
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// HasComment reports whether a comment starts between pos and end.
func (s *Source) HasComment(pos, end token.Pos) bool { return len(s.file(pos).comments(pos, end)) > 0 }

// Allows reports whether the file that holds pos may use what came with a release, such as "go1.21".
func (s *Source) Allows(pos token.Pos, release string) bool {
	file := s.file(pos).File
	// The version of a file with a constraint counts as at least go1.21, though an older toolchain builds it too.
	isRequired := is.AtLeast(s.pass.Pkg.GoVersion(), release) || file.GoVersion != "" && is.AtLeast(file.GoVersion, release)
	return isRequired && is.AtLeast(s.pass.TypesInfo.FileVersions[file], release)
}

func (f *file) between(pos, end token.Pos) string {
	if f.text == nil {
		return ""
	}
	return string(f.text[f.token.Offset(pos):f.token.Offset(end)])
}

func (f *file) lineStart(pos token.Pos) token.Pos {
	return f.token.LineStart(f.token.PositionFor(pos, false).Line)
}

// nextLine returns the start of the line after that of pos, or the end of the file.
func (f *file) nextLine(pos token.Pos) token.Pos {
	if line := f.token.PositionFor(pos, false).Line; line < f.token.LineCount() {
		return f.token.LineStart(line + 1)
	}
	return f.FileEnd
}

// lineEnd returns the position of the line break after pos.
func (f *file) lineEnd(pos token.Pos) token.Pos {
	return pos + token.Pos(len(strings.TrimRight(f.between(pos, f.nextLine(pos)), "\r\n")))
}

// startsLine reports whether only white space precedes pos on its line.
func (f *file) startsLine(pos token.Pos) bool {
	return strings.TrimSpace(f.between(f.lineStart(pos), pos)) == ""
}

// rest returns what follows pos on its line, without the white space around it.
func (f *file) rest(pos token.Pos) string { return strings.TrimSpace(f.between(pos, f.nextLine(pos))) }

// endsLine reports whether at most a line comment follows pos on its line.
func (f *file) endsLine(pos token.Pos) bool {
	rest := f.rest(pos)
	return rest == "" || strings.HasPrefix(rest, "//")
}

func (f *file) crlf() bool {
	line, _, _ := bytes.Cut(f.text, []byte("\n"))
	return bytes.HasSuffix(line, []byte("\r"))
}

func (f *file) comments(pos, end token.Pos) (found []*ast.Comment) {
	first := sort.Search(len(f.Comments), func(i int) bool { return f.Comments[i].End() > pos })
	for _, group := range f.Comments[first:] {
		if group.Pos() >= end {
			break
		}
		for _, c := range group.List {
			if pos <= c.Pos() && c.Pos() < end {
				found = append(found, c)
			}
		}
	}
	return found
}
