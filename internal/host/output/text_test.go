package output

import (
	"errors"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"

	"github.com/perflint/perflint/internal/findings/finding"
)

// exampleSource has no final newline, after which multichecker would show a line that is not there.
const exampleSource = "package p\n\nfunc F() {\n\t世界 := f(\"<a>\",\n\t\t2)\n\tsink = &世界\n}\n// end"

// example returns a report with one finding, which has a step and a fix.
func example(t *testing.T) *Report {
	dir := t.TempDir()
	file := filepath.Join(dir, "p.go")
	if err := os.WriteFile(file, []byte(exampleSource), 0o666); err != nil {
		t.Fatal(err)
	}
	span := func(line, column, endLine, endColumn int) finding.Span {
		return finding.Span{File: file, Start: finding.Position{Line: line, Column: column}, End: finding.Position{Line: endLine, Column: endColumn}}
	}
	at := strings.Index(exampleSource, "&")
	return &Report{Dir: dir, Entries: []Entry{{"p", finding.Finding{
		Rule: "escape/variable", Span: span(4, 12, 5, 5), Func: finding.Func{Package: "p", Name: "F"},
		What: "<x> moves to the heap", Why: "it is kept", Remedy: finding.Conditional("copy it"), Heat: finding.Heat{Level: finding.Hot},
		Related: []finding.Step{{Span: span(6, 9, 6, 16), Message: "stored here"}},
		Fix:     &finding.Fix{Message: "drop the &", Edits: []finding.Edit{{File: file, Start: at, End: at + 1}}},
	}}}}
}

func written(t *testing.T, r *Report, format Format, style Style) string {
	t.Helper()
	var b strings.Builder
	if err := r.Write(&b, format, style); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// TestSameAsMultichecker compares our output with that of the printers that multichecker uses.
func TestSameAsMultichecker(t *testing.T) {
	r := example(t)
	r.Errors = []Error{{"p", "boxing", "it broke"}}
	f, fset := r.Entries[0], token.NewFileSet()
	file := fset.AddFile(f.Span.File, -1, len(exampleSource))
	file.SetLinesForContent([]byte(exampleSource))
	pos := func(p finding.Position) token.Pos { return file.LineStart(p.Line) + token.Pos(p.Column-1) }
	step, edit := f.Related[0], f.Fix.Edits[0]
	graph, err := checker.Analyze([]*analysis.Analyzer{
		{Name: "boxing", Doc: "fails", Run: func(*analysis.Pass) (any, error) { return nil, errors.New("it broke") }},
		{Name: "escape", Doc: "reports", Run: func(pass *analysis.Pass) (any, error) {
			pass.Report(analysis.Diagnostic{
				Pos: pos(f.Span.Start), End: pos(f.Span.End), Category: "variable", Message: f.Message(),
				Related:        []analysis.RelatedInformation{{Pos: pos(step.Span.Start), End: pos(step.Span.End), Message: step.Message}},
				SuggestedFixes: []analysis.SuggestedFix{{Message: f.Fix.Message, TextEdits: []analysis.TextEdit{{Pos: file.Pos(edit.Start), End: file.Pos(edit.End)}}}},
			})
			return nil, nil
		}},
	}, []*packages.Package{{ID: "p", Name: "p", PkgPath: "p", Fset: fset, Types: types.NewPackage("p", "p"), TypesSizes: types.SizesFor("gc", "amd64")}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var want strings.Builder
	graph.PrintJSON(&want)
	if got := written(t, r, JSON, Style{}); got != want.String() {
		t.Errorf("JSON: got\n%s\nwant\n%s", got, &want)
	}
	for _, context := range []int{-1, 0, 1, 9} {
		want.Reset()
		graph.PrintText(&want, context)
		if got := written(t, r, Text, Style{Context: context}); got != want.String() {
			t.Errorf("-c=%d: got\n%s\nwant\n%s", context, got, &want)
		}
	}
}

func TestTerminal(t *testing.T) {
	r := example(t)
	r.MoreWarm, r.Entries[0].Measure.Text = 4, "14% of allocated objects"
	r.Entries[0].Related[0].Message += "\x1b[2J"
	const want = `p.go:4:12: <x> moves to the heap on every call (14% of allocated objects) because it is kept; copy it (escape/variable)
     4 |     世界 := f("<a>",
       |             ^^^^^^^^
       p.go:6:9: stored here�[2J
       fix: drop the &

     1  escape (1 fixable)
1 finding; 1 fixable with -fix; -hot=warm would show 4 more
`
	if got := written(t, r, Text, Style{Context: -1, Terminal: true}); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if got := written(t, r, Text, Style{Terminal: true, Color: true}); !strings.Contains(got, "\x1b[1;33m14% of allocated objects\x1b[0m") {
		t.Errorf("no colour in %q", got)
	}
	if got := written(t, &Report{}, Text, Style{Terminal: true}); got != "" {
		t.Errorf("a clean run prints %q", got)
	}
}

func TestTop(t *testing.T) {
	entry := func(what string, share, nanos float64, level finding.Level, depth int) Entry {
		return Entry{Finding: finding.Finding{
			What: what, Measure: finding.Measure{Share: share}, Price: finding.Price{Nanos: nanos}, Heat: finding.Heat{Level: level, Depth: depth},
		}}
	}
	r := &Report{Entries: []Entry{
		entry("cold", 0, 90, finding.Cold, 0), entry("warm", 0, 90, finding.Warm, 0), entry("loop", 0, 20, finding.Hot, 1),
		entry("1%", 0.01, 90, finding.Hot, 3), entry("nest", 0, 20, finding.Hot, 2), entry("9%", 0.09, 1, finding.Warm, 0),
	}}
	r.Top(5)
	var got []string
	for _, e := range r.Entries {
		got = append(got, e.What)
	}
	if want := []string{"9%", "1%", "nest", "loop", "warm"}; !slices.Equal(got, want) || r.headline() != "the top 5 of 6 findings" {
		t.Errorf("%s: got %q, want %q", r.headline(), got, want)
	}
}

func TestTerminalShowsTheWrittenText(t *testing.T) {
	r := example(t)
	f := &r.Entries[0]
	f.Origin, f.Span = f.Span, finding.Span{File: f.Span.File, Start: finding.Position{Line: 3}, End: finding.Position{Line: 3}}
	got := written(t, r, Text, Style{Terminal: true, Context: -1})
	if !strings.HasPrefix(got, "p.go:3:0: ") || !strings.Contains(got, "p.go:4:12: ") || !strings.Contains(got, "世界 := f(") || strings.Contains(got, "func F") {
		t.Errorf("got\n%s", got)
	}
}
