package check

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"
	"sort"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/code/typed"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A Cost is a finding as a check describes it. See finding.Finding for the shared fields.
type Cost struct {
	Rule  finding.Rule
	Node  analysis.Range // the expression that pays, or a variable's declaration
	Cause analysis.Range // defaults to Node
	Also  []ast.Node
	Runs  token.Pos // the code whose heat counts; defaults to the start of Node

	What, Why string
	Remedy    finding.Remedy
	Subject   string // defaults to Node's text, if it is an expression

	Price   finding.Price
	Alloc   *finding.Alloc
	Related []analysis.RelatedInformation
	Fix     *analysis.SuggestedFix
	Room    *Room // in place of Fix
}

// A Room is a finding.Room as a check describes it.
type Room struct {
	Fix        *analysis.SuggestedFix
	Element    int64
	Capacities []int64
	Exits      []ast.Node
}

// Record notes a cost, whatever its heat.
func (p *Pass) Record(c Cost) {
	pos := c.Node.Pos()
	if node, ok := c.Node.(ast.Node); ok && !c.Rule.IsBreach() && p.Model.Dead(node) {
		return
	}
	id := identity{c.Rule, pos, c.Node.End(), c.What + c.Why}
	if p.seen[id] || p.cgoOnly(pos) {
		return
	}
	p.seen[id] = true
	if e, ok := c.Node.(ast.Expr); ok && c.Subject == "" {
		c.Subject = types.ExprString(e)
	}
	if c.Fix != nil && !p.editable(c.Fix) {
		c.Fix = nil
	}
	c.Remedy.Text = asWritten(c.Remedy.Text)
	f := finding.Finding{
		Rule: c.Rule, Span: p.span(c.Node.Pos(), c.Node.End()), Func: p.funcAt(pos),
		What: asWritten(c.What), Why: asWritten(c.Why), Remedy: c.Remedy, Subject: c.Subject,
		Price: c.Price, Alloc: c.Alloc,
		Heat:    p.heat.At(cmp.Or(c.Runs, pos)),
		Ignored: p.Directives.Ignores(c.Rule, pos),
	}
	f.Origin = p.origin(pos, c.Node.End())
	if f.Cause = f.Written(); c.Cause != nil {
		f.Cause = p.Written(c.Cause.Pos(), c.Cause.End())
	}
	for _, n := range c.Also {
		f.Also = append(f.Also, p.span(n.Pos(), n.End()))
	}
	c.Related = slices.DeleteFunc(slices.Clone(c.Related), func(r analysis.RelatedInformation) bool { return p.cgoOnly(r.Pos) })
	for i, r := range c.Related {
		c.Related[i].Message = asWritten(r.Message)
		end := cmp.Or(r.End, r.Pos)
		f.Related = append(f.Related, finding.Step{Span: p.span(r.Pos, end), Origin: p.origin(r.Pos, end), Message: c.Related[i].Message})
	}
	d := analysis.Diagnostic{Pos: pos, End: c.Node.End(), Category: c.Rule.Name(), URL: p.Analyzer.URL, Related: c.Related}
	if c.Fix != nil {
		f.Fix = p.fix(c.Fix)
	} else if c.Room != nil && p.editable(c.Room.Fix) {
		c.Fix, f.Room = c.Room.Fix, &finding.Room{Fix: p.fix(c.Room.Fix), Element: c.Room.Element, Capacities: c.Room.Capacities}
		for _, n := range c.Room.Exits {
			f.Room.Exits = append(f.Room.Exits, p.span(n.Pos(), n.End()))
		}
	}
	if c.Fix != nil && !p.isMisplaced(pos, c.Fix) {
		d.SuggestedFixes = []analysis.SuggestedFix{*c.Fix}
	}
	p.record.Findings, p.record.diagnostics = append(p.record.Findings, f), append(p.record.diagnostics, d)
}

// cgoOnly reports whether pos is in a file that cgo made up, and in no source of the user's. The
// build cache keeps such files under names without an extension.
func (p *Pass) cgoOnly(pos token.Pos) bool {
	name := p.Fset.Position(pos).Filename
	return strings.HasPrefix(filepath.Base(name), "_cgo_") || filepath.Ext(name) == "" && name == p.Fset.File(pos).Name()
}

func (p *Pass) span(pos, end token.Pos) finding.Span { return finding.SpanOf(p.Fset, pos, end) }

// editable reports whether fix touches only files that a person maintains. The files that cgo
// leaves in the build cache count as generated.
func (p *Pass) editable(fix *analysis.SuggestedFix) bool {
	for _, edit := range fix.TextEdits {
		if file := typed.FileAt(p.Files, edit.Pos); file == nil || ast.IsGenerated(file) {
			return false
		}
	}
	return true
}

func (p *Pass) fix(fix *analysis.SuggestedFix) *finding.Fix {
	result := &finding.Fix{Message: fix.Message}
	for _, edit := range fix.TextEdits {
		file := p.Fset.File(edit.Pos)
		result.Edits = append(result.Edits, finding.Edit{
			File: file.Name(), Start: file.Offset(edit.Pos), End: file.Offset(cmp.Or(edit.End, edit.Pos)), New: string(edit.NewText),
		})
	}
	return result
}

func (p *Pass) funcAt(pos token.Pos) finding.Func {
	result := finding.Func{Package: p.Pkg.Path()}
	file := typed.FileAt(p.Files, pos)
	if file == nil {
		return result
	}
	i := sort.Search(len(file.Decls), func(i int) bool { return file.Decls[i].End() > pos })
	if i == len(file.Decls) {
		return result
	}
	if decl, ok := file.Decls[i].(*ast.FuncDecl); ok {
		result.Name = finding.FuncName(decl)
		result.Line, result.EndLine = p.Fset.Position(decl.Pos()).Line, p.Fset.Position(decl.End()).Line
	}
	return result
}
