package format

import (
	"regexp"
	"strconv"
	"strings"
)

// A step is literal text, or a verb that takes the next operand.
type step struct {
	text string
	verb
}

// A verb is a directive such as %d, %-8s or %.2f.
type verb struct {
	letter    byte
	flag      string // "", "-" or "0"
	width     int    // 0 if there is none
	precision string // its digits, if there is one
}

func (v verb) String() string {
	return "%" + v.flag + strings.TrimPrefix(strconv.Itoa(v.width), "0") + strings.TrimSuffix("."+v.precision, ".") + string(v.letter)
}

var directive = regexp.MustCompile(`^([-0]?)([1-9]\d?)?(?:\.(\d|[12]\d))?([sdvtxXqcefg])`)

// parse splits a format into steps. It fails on indexes, and on flags and verbs off the fast path.
func parse(format string) (steps []step, ok bool) {
	for {
		text, rest, found := strings.Cut(format, "%")
		steps = append(steps, step{text: text})
		if !found {
			return steps, true
		}
		if format, found = strings.CutPrefix(rest, "%"); found {
			steps = append(steps, step{text: "%"})
			continue
		}
		m := directive.FindStringSubmatch(rest)
		if m == nil {
			return nil, false
		}
		width, _ := strconv.Atoi(m[2])
		steps, format = append(steps, step{verb: verb{m[4][0], m[1], width, m[3]}}), rest[len(m[0]):]
	}
}

// printSteps returns the steps of Print, or of Println, given which operands are strings.
func printSteps(isString []bool, line bool) (steps []step) {
	for i := range isString {
		if i > 0 && (line || !isString[i-1] && !isString[i]) {
			steps = append(steps, step{text: " "})
		}
		steps = append(steps, step{verb: verb{letter: 'v'}})
	}
	if line {
		steps = append(steps, step{text: "\n"})
	}
	return steps
}
