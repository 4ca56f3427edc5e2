package output

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/findings/finding"
)

// awkwardReport has one finding with all that needs escaping or converting, in a repository whose
// root lies above the working directory.
func awkwardReport(t *testing.T) *Report {
	t.Helper()
	root := t.TempDir()
	dir := filepath.Join(root, "my app")
	file := filepath.Join(dir, "a,b%é.go")
	const src = "\uFEFFpackage p\r\n\r\nvar _ = \"😀é\" + F[T](x)\r\n"
	for _, name := range []string{dir, filepath.Join(root, ".git")} {
		if err := os.Mkdir(name, 0o777); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(file, []byte(src), 0o666); err != nil {
		t.Fatal(err)
	}
	at := func(line, column int) finding.Position { return finding.Position{Line: line, Column: column} }
	call := strings.Index(src, "F[")
	return &Report{
		Dir:    dir,
		Checks: []*analysis.Analyzer{{Name: "escape", Doc: "finds escapes\n\n## Why", URL: "https://example.com/escape"}},
		Entries: []Entry{{Finding: finding.Finding{
			Rule: "escape/call", Span: finding.Span{File: file, Start: at(3, 20), End: at(3, 27)}, Subject: "F[T](x)",
			What:    "F[T](x) with T{0} is 100%0A\n::error::slow",
			Related: []finding.Step{{Span: finding.Span{File: file, Start: at(1, 12), End: at(1, 13)}, Message: "here"}},
			Fix: &finding.Fix{Message: "inline", Edits: []finding.Edit{
				{File: file, Start: len(src), End: len(src), New: "// {}\n"}, {File: file, Start: call, End: call + 7},
			}},
		}}},
	}
}

func TestGitHub(t *testing.T) {
	const want = "::warning file=my app/a%2Cb%25é.go,line=3,endLine=3,col=17,endColumn=24,title=perflint escape/call::" +
		"my app/a,b%25é.go:3: F[T](x) with T{0} is 100%250A%0A::error::slow (escape/call)%0Amy app/a,b%25é.go:1: here\n"
	if got := written(t, awkwardReport(t), GitHub, Style{}); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestGitHubPutsTheCostliestFirst(t *testing.T) {
	r := awkwardReport(t)
	costly := r.Entries[0]
	costly.What, costly.Price.Nanos = "costly", 1000
	r.Entries = append(r.Entries, costly)
	if first, _, _ := strings.Cut(written(t, r, GitHub, Style{}), "\n"); !strings.Contains(first, "costly") {
		t.Errorf("the first command is %s", first)
	}
}

func sarifRunOf(t *testing.T, r *Report) sarifRun {
	t.Helper()
	var log sarifLog
	if err := json.Unmarshal([]byte(written(t, r, SARIF, Style{})), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func TestSARIF(t *testing.T) {
	r := awkwardReport(t)
	if text := written(t, r, SARIF, Style{}); strings.Contains(text, filepath.ToSlash(filepath.Dir(r.Dir))) {
		t.Errorf("the log names an absolute path:\n%s", text)
	}
	run := sarifRunOf(t, r)
	result, rule := run.Results[0], run.Tool.Driver.Rules[0]
	file := sarifArtifact{URI: "my%20app/a,b%25%C3%A9.go", Base: "%SRCROOT%"}
	edits := result.Fixes[0].Changes[0].Replacements
	for _, test := range [][2]any{
		{result.Message.Text, "F[T\\](x) with T{{0}} is 100%0A\n::error::slow (escape/call)"},
		{result.Locations[0].Physical, sarifPhysical{file, region{3, 17, 3, 24}}},
		{result.Related[0].Physical, sarifPhysical{file, region{1, 9, 1, 10}}},
		{edits[0], sarifReplacement{region{3, 17, 3, 24}, sarifText{}}},
		{edits[1], sarifReplacement{region{4, 1, 4, 1}, sarifText{Text: "// {}\n"}}},
		{rule.Help.Markdown, "finds escapes\n\n## Why"},
		{rule.HelpURI, "https://example.com/escape"},
		{run.Invocations[0].Successful, true},
	} {
		if test[0] != test[1] {
			t.Errorf("got %#v, want %#v", test[0], test[1])
		}
	}
}

func TestSARIFFingerprints(t *testing.T) {
	r := awkwardReport(t)
	before := sarifRunOf(t, r).Results[0].Fingerprints["perflint/v1"]
	moved := &r.Entries[0]
	moved.Span.File, moved.Span.Start.Line, moved.What = filepath.Join(r.Dir, "renamed.go"), 9, "reworded"
	r.Entries = append(r.Entries, *moved)
	results := sarifRunOf(t, r).Results
	if first, second := results[0].Fingerprints["perflint/v1"], results[1].Fingerprints["perflint/v1"]; first != before || second == before {
		t.Errorf("fingerprints are %q and %q, and were %q", first, second, before)
	}
}

func TestSARIFOfFailedRun(t *testing.T) {
	r := &Report{Errors: []Error{{Message: "a.go:1:1: broken"}}}
	if run := sarifRunOf(t, r); run.Results == nil || run.Invocations[0].Successful || len(run.Invocations[0].Notifications) != 1 {
		t.Errorf("%+v", run)
	}
}
