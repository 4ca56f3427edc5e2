package format

import "strings"

// A step is literal text, or a verb that takes the next operand.
type step struct {
	text string
	verb byte
}

// parse splits a format into steps. It fails on flags, widths, indexes and verbs off the fast path.
func parse(format string) (steps []step, ok bool) {
	var text strings.Builder
	flush := func() {
		if text.Len() > 0 {
			steps = append(steps, step{text: text.String()})
			text.Reset()
		}
	}
	for {
		before, after, found := strings.Cut(format, "%")
		text.WriteString(before)
		switch {
		case !found:
			flush()
			return steps, true
		case after == "" || strings.IndexByte("%sdvtxqc", after[0]) < 0:
			return nil, false
		case after[0] == '%':
			text.WriteByte('%')
		default:
			flush()
			steps = append(steps, step{verb: after[0]})
		}
		format = after[1:]
	}
}

// printSteps returns the steps of Print, or of Println, given which operands are strings.
func printSteps(isString []bool, line bool) (steps []step) {
	for i := range isString {
		if i > 0 && (line || !isString[i-1] && !isString[i]) {
			steps = append(steps, step{text: " "})
		}
		steps = append(steps, step{verb: 'v'})
	}
	if line {
		steps = append(steps, step{text: "\n"})
	}
	return steps
}
