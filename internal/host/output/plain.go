package output

import (
	"bufio"
	"fmt"
	"io"

	"github.com/perflint/perflint/internal/findings/finding"
)

// writePlain writes the text that multichecker writes, which editors and scripts parse.
func (r *Report) writePlain(w io.Writer, context int) error {
	out, files := bufio.NewWriter(w), sources{}
	for _, e := range r.Errors {
		fmt.Fprintf(out, "%s: %s\n", e.Analyzer, e.Message)
	}
	position := func(span, written finding.Span, message string) {
		fmt.Fprintf(out, "%s: %s\n", span, message)
		if context >= 0 {
			for number, text := range files.get(written.File).lines(written.Start.Line-context, written.End.Line+context) {
				fmt.Fprintf(out, "%d\t%s\n", number, text)
			}
		}
	}
	for _, e := range r.Entries {
		position(e.Span, e.Written(), e.Message())
		for _, step := range e.Related {
			position(step.Span, step.Written(), "\t"+step.Message)
		}
	}
	return out.Flush()
}
