package output

import (
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
)

// A source is the text of a file.
type source struct {
	text   string
	starts []int // the offset of each line
}

// sources reads each file once.
type sources map[string]*source

// get returns the file's source. It is empty if the file cannot be read, or is a device.
func (s sources) get(file string) *source {
	if s[file] == nil {
		var data []byte
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			data, _ = os.ReadFile(file)
		}
		s[file] = newSource(string(data))
	}
	return s[file]
}

func newSource(text string) *source {
	s, offset := &source{text: text}, 0
	for line := range strings.Lines(text) {
		s.starts = append(s.starts, offset)
		offset += len(line)
	}
	return s
}

// offset returns where a line starts. Lines past the last start at the end.
func (s *source) offset(line int) int {
	if line > len(s.starts) {
		return len(s.text)
	}
	return s.starts[max(line, 1)-1]
}

// lineAt returns the number of the line that holds offset.
func (s *source) lineAt(offset int) int {
	i, _ := slices.BinarySearch(s.starts, offset+1)
	return max(i, 1)
}

// position returns the line and column of offset. A final newline is followed by an empty line.
func (s *source) position(offset int) finding.Position {
	line := s.lineAt(offset)
	if offset >= len(s.text) && strings.HasSuffix(s.text, "\n") {
		line++
	}
	return finding.Position{Line: line, Column: offset - s.offset(line) + 1}
}

// line returns a line without its end, or "" if there is none.
func (s *source) line(number int) string {
	return strings.TrimRight(s.text[s.offset(number):s.offset(number+1)], "\r\n")
}

// lines yields those of the lines from first to last that exist, with their numbers.
func (s *source) lines(first, last int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for number := max(first, 1); number <= min(last, len(s.starts)); number++ {
			if !yield(number, s.line(number)) {
				return
			}
		}
	}
}

// split cuts the text of a line around the part of it that span covers.
func split(text string, line int, span finding.Span) (before, marked, after string) {
	if line < span.Start.Line || line > span.End.Line {
		return text, "", ""
	}
	from, to := len(text)-len(strings.TrimLeft(text, " \t")), len(text)
	if line == span.Start.Line {
		from = min(max(span.Start.Column-1, 0), len(text))
	}
	if line == span.End.Line {
		to = min(max(span.End.Column-1, from), len(text))
	}
	return text[:from], text[from:to], text[to:]
}
