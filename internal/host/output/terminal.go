package output

import (
	"bufio"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/perflint/perflint/internal/findings/finding"
)

// An ink is an ANSI graphic rendition.
type ink string

const (
	bold   ink = "1"
	faint  ink = "2"
	red    ink = "1;31"
	green  ink = "32"
	yellow ink = "1;33"
	cyan   ink = "36"
)

// A terminal writes text for a person to read.
type terminal struct {
	*bufio.Writer
	Style
	report *Report
	files  sources
}

func (r *Report) writeTerminal(w io.Writer, style Style) error {
	t := &terminal{bufio.NewWriter(w), style, r, sources{}}
	for _, e := range r.Errors {
		fmt.Fprintf(t, "%s: %s\n", t.paint(red, e.Analyzer), e.Message)
	}
	for _, e := range r.Entries {
		t.finding(&e.Finding)
	}
	t.summary()
	return t.Flush()
}

func (t *terminal) paint(with ink, text string) string {
	if !t.Color || text == "" {
		return text
	}
	return "\x1b[" + string(with) + "m" + text + "\x1b[0m"
}

func (t *terminal) position(span finding.Span) string {
	span.File = t.report.Relative(span.File)
	return Printable(span.String()) + ":"
}

func (t *terminal) finding(f *finding.Finding) {
	rule := "(" + string(f.Rule) + ")"
	message := Printable(strings.TrimSuffix(f.Message(), rule))
	message = strings.Replace(message, f.Measure.Text, t.paint(yellow, f.Measure.Text), 1)
	fmt.Fprintf(t, "%s %s%s\n", t.paint(bold, t.position(f.Span)), message, t.paint(cyan, rule))
	if f.Written() != f.Span {
		fmt.Fprintf(t, "%7s%s %s\n", "", t.paint(faint, t.position(f.Written())), "the Go code is here, under a //line directive")
	}
	t.excerpt(f.Written())
	for _, step := range f.Related {
		fmt.Fprintf(t, "%7s%s %s\n", "", t.paint(faint, t.position(step.Span)), Printable(step.Message))
	}
	if f.Fix != nil {
		fmt.Fprintf(t, "%7s%s %s\n", "", t.paint(green, "fix:"), Printable(f.Fix.Message))
	}
	fmt.Fprintln(t)
}

// excerpt shows the first line of span, underlined, or with -c all of its lines and their context.
func (t *terminal) excerpt(span finding.Span) {
	first, last := span.Start.Line, span.Start.Line
	if t.Context >= 0 {
		first, last = first-t.Context, span.End.Line+t.Context
	}
	for number, text := range t.files.get(span.File).lines(first, last) {
		before, marked, after := split(text, number, span)
		before, marked, after = Printable(before), Printable(marked), Printable(after)
		fmt.Fprintf(t, "%s %s%s%s\n", t.paint(faint, fmt.Sprintf("%6d |", number)), before, t.paint(red, marked), after)
		if number == span.Start.Line {
			carets := strings.Repeat("^", max(width(marked), 1))
			fmt.Fprintf(t, "%s %*s%s\n", t.paint(faint, "       |"), width(before), "", t.paint(red, carets))
		}
	}
}

func (t *terminal) summary() {
	r := t.report
	fixable := 0
	for _, check := range tally(r.Entries, Entry.check) {
		fmt.Fprintf(t, "%6d  %s", check.Count, t.paint(cyan, check.Name))
		if check.Fixable > 0 {
			fmt.Fprintf(t, " (%d fixable)", check.Fixable)
		}
		fmt.Fprintln(t)
		fixable += check.Fixable
	}
	if len(r.Entries)+r.MoreWarm == 0 {
		return
	}
	parts := []string{t.paint(bold, r.headline())}
	if len(r.Entries) > 0 {
		parts = append(parts, fmt.Sprintf("%d fixable with -fix", fixable))
	}
	if r.MoreWarm > 0 {
		parts = append(parts, fmt.Sprintf("-hot=warm would show %d more", r.MoreWarm))
	}
	fmt.Fprintln(t, strings.Join(parts, "; "))
}

// Printable keeps users' text from steering the terminal, and gives tabs a known width.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(text, "\t", "    "))
}

// width returns the number of cells that text takes.
func width(text string) int { return uniseg.StringWidth(text) }
