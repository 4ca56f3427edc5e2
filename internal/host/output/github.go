package output

import (
	"bufio"
	"fmt"
	"io"
	"strings"
)

// The runner of GitHub Actions undoes exactly these escapes.
var (
	escapeCommandData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	escapeCommandProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C").Replace
)

// writeGitHub writes one workflow command for each finding. The runner annotates the first ten of a
// step and logs only the text of the rest, so the most important come first and the text has the position.
func (r *Report) writeGitHub(w io.Writer) error {
	out, repo := bufio.NewWriter(w), r.repository()
	for _, e := range ranked(r.Entries) {
		file, _ := repo.path(e.Written().File)
		at := repo.region(e.Written())
		fmt.Fprintf(out, "::warning file=%s,line=%d,endLine=%d", escapeCommandProperty(file), at.StartLine, at.EndLine)
		if at.StartLine == at.EndLine && at.StartColumn > 0 { // GitHub takes columns only within a line
			fmt.Fprintf(out, ",col=%d,endColumn=%d", at.StartColumn, at.EndColumn)
		}
		message := fmt.Sprintf("%s:%d: %s", file, at.StartLine, e.Message())
		for _, step := range writtenSteps(&e.Finding) {
			file, _ := repo.path(step.Span.File)
			message += fmt.Sprintf("\n%s:%d: %s", file, step.Span.Start.Line, step.Message)
		}
		fmt.Fprintf(out, ",title=%s::%s\n", escapeCommandProperty("perflint "+string(e.Rule)), escapeCommandData(message))
	}
	return out.Flush()
}
