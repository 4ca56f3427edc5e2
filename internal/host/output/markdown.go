package output

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/guard"
)

// markdownRows keeps a summary short, and well within what a pull request's comment may hold.
const markdownRows = 40

// writeMarkdown writes a summary for a pull request: what each hot function has gained and lost,
// then the findings.
func (r *Report) writeMarkdown(w io.Writer) error {
	out, repo := bufio.NewWriter(w), r.repository()
	fmt.Fprintf(out, "### perflint: %s\n", r.headline())
	if len(r.Diffs) > 0 {
		fmt.Fprint(out, "\n| Hot function | Added | Removed |\n|---|---|---|\n")
	}
	diffs := slices.Clone(r.Diffs)
	slices.SortStableFunc(diffs, func(a, b guard.Diff) int { return cmp.Compare(len(b.Added), len(a.Added)) })
	writeRows(out, diffs, func(d guard.Diff) string {
		return fmt.Sprintf("| %s | %s | %s |", literal(path.Base(d.Package)+"."+d.Func), cell("+", d.Added), cell("−", d.Removed))
	})
	if len(r.Entries)+len(r.Errors) > 0 {
		fmt.Fprintln(out)
	}
	writeRows(out, r.Errors, func(e Error) string { return "- **Error:** " + literal(e.Message) })
	writeRows(out, ranked(r.Entries), func(e Entry) string {
		file, _ := repo.path(e.Span.File)
		return "- " + literal(fmt.Sprintf("%s:%d: %s", file, e.Span.Start.Line, e.Message()))
	})
	return out.Flush()
}

func writeRows[T any](w io.Writer, items []T, row func(T) string) {
	for _, item := range items[:min(len(items), markdownRows)] {
		fmt.Fprintln(w, row(item))
	}
	if more := len(items) - markdownRows; more > 0 {
		fmt.Fprintf(w, "\nand %d more\n", more)
	}
}

// cell counts costs, and names the first few.
func cell[T fmt.Stringer](sign string, costs []T) string {
	const named = 3
	if len(costs) == 0 {
		return ""
	}
	text := fmt.Sprintf("**%s%d**", sign, len(costs))
	for _, c := range costs[:min(len(costs), named)] {
		text += "<br>" + literal(c.String())
	}
	if len(costs) > named {
		text += "<br>…"
	}
	return text
}

// literal returns a code span that shows text as it is, in a table too. In one, GitHub finds no
// markup, links or mentions.
func literal(text string) string {
	text = strings.NewReplacer("|", "¦", "`", "'").Replace(strings.Join(strings.Fields(text), " "))
	return "`" + text + "`"
}
