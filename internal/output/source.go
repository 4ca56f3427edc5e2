package output

import (
	"iter"
	"os"
	"strings"
)

// A source is a file split into lines, without their ends.
type source struct {
	text []string
}

// sources reads each file once.
type sources map[string]*source

// get returns the file's source. It is empty if the file cannot be read, as when a //line
// directive names one that does not exist.
func (s sources) get(file string) *source {
	if s[file] == nil {
		data, _ := os.ReadFile(file)
		s[file] = &source{}
		for line := range strings.Lines(string(data)) {
			s[file].text = append(s[file].text, strings.TrimRight(line, "\r\n"))
		}
	}
	return s[file]
}

// lines yields those of the lines from first to last that exist, with their numbers.
func (s *source) lines(first, last int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for number := max(first, 1); number <= min(last, len(s.text)); number++ {
			if !yield(number, s.text[number-1]) {
				return
			}
		}
	}
}
