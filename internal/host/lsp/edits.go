package lsp

import (
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/perflint/perflint/internal/findings/finding"
)

// edits converts the edits of a fix, whose new text has Go's own line endings.
func (t *text) edits(list []finding.Edit) []textEdit {
	newlines := strings.NewReplacer("\r\n", t.newline(), "\n", t.newline())
	result := make([]textEdit, len(list))
	for i, e := range list {
		result[i] = textEdit{t.span(e.Start, e.End), newlines.Replace(e.New)}
	}
	return result
}

// editsTo returns edits of whole lines that turn t into content. Replacing all of the text would
// cost the user the cursor, the folds and the bookmarks.
func (t *text) editsTo(content string) (edits []textEdit) {
	target := newText(content, t.encoding)
	var from, to, removed, added int // the lines before the open edit, and in it
	flush := func() {
		if removed+added > 0 {
			edits = append(edits, textEdit{t.span(t.start(from), t.start(from+removed)), content[target.start(to):target.start(to+added)]})
		}
		from, to, removed, added = from+removed, to+added, 0, 0
	}
	_, hunks, _ := strings.Cut(string(diff.Diff("old", []byte(t.content), "new", []byte(content))), "+++ new\n")
	for line := range strings.Lines(hunks) {
		switch line[0] {
		case '-':
			removed++
		case '+':
			added++
		case ' ':
			flush()
			from, to = from+1, to+1
		case '@':
			flush()
			from, to = hunkStart(line, "-"), hunkStart(line, "+")
		}
	}
	flush()
	return edits
}

// hunkStart returns one side's first line, counted from 0, in a header such as "@@ -7,3 +7,4 @@".
func hunkStart(header, side string) int {
	_, rest, _ := strings.Cut(header, side)
	number, _, _ := strings.Cut(rest, ",")
	line, _ := strconv.Atoi(number)
	return max(line-1, 0)
}

// start returns the offset of a line, which may be the one after the last.
func (t *text) start(line int) int { return t.offset(position{Line: line}) }
