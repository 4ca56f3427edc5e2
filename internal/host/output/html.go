package output

import (
	_ "embed"
	"html/template"
	"io"
	"path/filepath"

	"github.com/perflint/perflint/internal/findings/finding"
)

var (
	//go:embed page/page.html
	pageHTML string
	//go:embed page/page.css
	pageCSS template.CSS
	//go:embed page/source.js
	sourceJS template.JS
	//go:embed page/page.js
	pageJS template.JS
)

// Lines of source on the page.
const (
	pageContext = 3  // around a position or a hunk
	pageSpan    = 12 // of a long span
)

// A page is the data that the page's script shows. The script only ever makes text nodes of it.
type page struct {
	Findings []pageFinding           `json:"findings"` // costliest first
	Files    []*pageFile             `json:"files"`
	Rules    map[finding.Rule]string `json:"rules"`
	Context  int                     `json:"context"`

	report  *Report
	sources sources
	indexes map[string]int // into Files
}

type pageFinding struct {
	Rule    finding.Rule `json:"rule"`
	Package string       `json:"package"`
	Func    string       `json:"func"`
	What    string       `json:"what"`
	Why     string       `json:"why,omitempty"`
	Remedy  string       `json:"remedy,omitempty"`
	Heat    string       `json:"heat"`
	Reason  string       `json:"reason,omitempty"`

	Estimate float64 `json:"estimate"`
	Measure  string  `json:"measure,omitempty"`
	Share    float64 `json:"share"`
	Objects  float64 `json:"objects"`
	CPU      float64 `json:"cpu"`

	At    pageMark   `json:"at"`
	Steps []pageMark `json:"steps,omitempty"`
	Fix   *pageFix   `json:"fix,omitempty"`
}

// A pageMark is a span of source. From and To count UTF-16 units in its first and last line.
type pageMark struct {
	File   int    `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	Last   int    `json:"last"`
	From   int    `json:"from"`
	To     int    `json:"to"`
	Note   string `json:"note,omitempty"`
}

type pageFix struct {
	Message string     `json:"message"`
	Hunks   []pageHunk `json:"hunks"`
}

type pageHunk struct {
	File int `json:"file"`
	hunk
}

// A pageFile holds those lines of a file that some finding shows.
type pageFile struct {
	Name  string         `json:"name"`
	Lines map[int]string `json:"lines"`
}

func (r *Report) writeHTML(w io.Writer) error {
	p := &page{
		Findings: []pageFinding{}, Rules: map[finding.Rule]string{}, Context: pageContext,
		report: r, sources: sources{}, indexes: map[string]int{},
	}
	for _, e := range ranked(r.Entries) {
		p.add(&e.Finding)
	}
	return template.Must(template.New("page").Parse(pageHTML+accountHTML)).Execute(w, struct {
		*Report
		Project, Headline string
		Data              *page
		CSS               template.CSS
		JS                template.JS
	}{r, filepath.Base(r.Dir), r.headline(), p, pageCSS, sourceJS + pageJS})
}

func (p *page) add(f *finding.Finding) {
	shown := pageFinding{
		Rule: f.Rule, Package: f.Func.Package, Func: f.Func.Name, What: f.What, Why: f.Why, Remedy: f.Remedy.Text,
		Heat: f.Heat.Level.String(), Reason: f.Evidence(),
		Estimate: f.Estimate(), Measure: f.Measure.Text, Share: f.Measure.Own(), Objects: f.Measure.Objects, CPU: f.Measure.CPU,
		At: p.mark(f.Written(), ""),
	}
	if f.Heat.Level == finding.Warm && (f.Heat.InLoop() || f.Heat.FromLoop()) {
		shown.Heat = "loop"
	}
	for _, step := range writtenSteps(f) {
		shown.Steps = append(shown.Steps, p.mark(step.Span, step.Message))
	}
	if f.Fix != nil {
		shown.Fix = &pageFix{f.Fix.Message, []pageHunk{}}
		for _, h := range p.sources.hunks(f.Fix) {
			shown.Fix.Hunks = append(shown.Fix.Hunks, pageHunk{p.include(h.File, h.Line, h.Line+len(h.Removed)-1), h})
		}
	}
	p.Rules[f.Rule] = f.Rule.Summary()
	p.Findings = append(p.Findings, shown)
}

func (p *page) mark(span finding.Span, note string) pageMark {
	src := p.sources.get(span.File)
	first, last := span.Start.Line, max(min(span.End.Line, span.Start.Line+pageSpan-1), span.Start.Line)
	before, _, _ := split(src.line(first), first, span)
	upTo, marked, _ := split(src.line(last), last, span)
	return pageMark{p.include(span.File, first, last), first, span.Start.Column, last, utf16Len(before), utf16Len(upTo + marked), note}
}

// include puts some lines of a file on the page, with their context, and returns the file's index.
func (p *page) include(name string, first, last int) int {
	index, ok := p.indexes[name]
	if !ok {
		index, p.indexes[name] = len(p.Files), len(p.Files)
		p.Files = append(p.Files, &pageFile{filepath.ToSlash(p.report.Relative(name)), map[int]string{}})
	}
	for number, text := range p.sources.get(name).lines(first-pageContext, last+pageContext) {
		p.Files[index].Lines[number] = text
	}
	return index
}
