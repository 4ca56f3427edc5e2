package explain

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/host/output"
)

// Write prints the target's lines, each with its costs below it. The verdicts are those that it
// selects, and relative shortens the name of a file.
func (t *Target) Write(w io.Writer, verdicts []gate.Verdict, relative func(string) string) error {
	out, byLine := bufio.NewWriter(w), map[int][]*gate.Verdict{}
	for i := range verdicts {
		line := min(max(verdicts[i].Written().Start.Line, t.First), t.Last)
		byLine[line] = append(byLine[line], &verdicts[i])
	}
	locate := func(s finding.Span) string { return fmt.Sprintf("%s:%d", relative(s.File), s.Start.Line) }
	width := len(strconv.Itoa(t.Last))
	fmt.Fprintf(out, "%s:%d: %s\n", relative(t.File), t.First, summary(verdicts))
	for n := t.First; n <= t.Last; n++ {
		text := t.lines[n-1]
		fmt.Fprintln(out, strings.TrimRight(fmt.Sprintf("%*d | %s", width, n, output.Printable(text)), " "))
		for _, v := range byLine[n] {
			column := len(text) - len(strings.TrimLeft(text, " \t"))
			if at := v.Written().Start; at.Line == n {
				column = min(max(at.Column-1, 0), len(text))
			}
			margin := fmt.Sprintf("%*s | %*s", width, "", uniseg.StringWidth(output.Printable(text[:column])), "")
			headline, details := Describe(v, locate)
			fmt.Fprintf(out, "%s^ %s\n", margin, output.Printable(headline))
			for _, detail := range details {
				fmt.Fprintf(out, "%s  %s\n", margin, output.Printable(detail))
			}
		}
	}
	return out.Flush()
}
