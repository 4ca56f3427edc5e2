package directive

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/nearest"
)

// A Verb says what a directive does.
type Verb string

const (
	Ignore  Verb = "ignore"
	Hot     Verb = "hot"
	Cold    Verb = "cold"
	NoAlloc Verb = "noalloc"
	NoLint  Verb = "nolint" // golangci-lint's comment, if it covers perflint
)

const tool = "perflint"

var verbs = []string{string(Ignore), string(Hot), string(Cold), string(NoAlloc)}

// String returns the start of the directive as it is written.
func (v Verb) String() string {
	if v == NoLint {
		return "//nolint:" + tool
	}
	return "//" + tool + ":" + string(v)
}

// Text is what a directive says.
type Text struct {
	Verb   Verb
	Names  []string // the checks and rules of an Ignore
	Reason string

	// Typo is the start of a comment that was meant as Verb but is not written so. It has no effect.
	Typo string
}

// parse reads a comment, markers included. It fails if that is not meant as a directive for perflint.
func parse(comment string) (Text, bool) {
	if coversPerflint(comment) {
		return Text{Verb: NoLint}, true
	}
	if len(comment) < len("//") {
		return Text{}, false
	}
	body := strings.TrimLeft(comment[len("//"):], " \t")
	prefix, rest := cutWord(body)
	if len(prefix) < len(tool)-1 || len(prefix) > len(tool)+1 || nearest.Distance(prefix, tool) > 1 {
		return Text{}, false
	}
	word, operands := cutWord(strings.TrimLeft(rest, ": \t"))
	written := comment[:len(comment)-len(operands)]
	verb := Verb(nearest.Name(word, verbs))
	if written == verb.String() && (operands == "" || unicode.IsSpace(rune(operands[0]))) {
		return parseOperands(verb, strings.TrimSpace(operands)), true
	}
	// Prose may start with the tool's name too.
	exact, hasColon, attached := word == string(verb), strings.HasPrefix(rest, ":"), len(body) == len(comment)-len("//")
	near := exact || strings.HasPrefix(rest, ":"+word) && nearest.Distance(word, string(verb)) <= 2
	isTypo := hasColon && near
	if attached { // to its slashes, as prose is not
		isTypo = hasColon || exact
	}
	if isTypo {
		if written == verb.String() {
			written = strings.Fields(comment)[0]
		}
		return Text{Verb: verb, Typo: strings.TrimSpace(written)}, true
	}
	return Text{}, false
}

// MayBeIn reports whether Go source may hold a directive other than //nolint, or a typo of one.
func MayBeIn(source []byte) bool {
	for line := range bytes.Lines(source) {
		for _, marker := range []string{"//", "/*"} {
			for rest := line; bytes.Contains(rest, []byte(marker)); rest = rest[1:] {
				rest = rest[bytes.Index(rest, []byte(marker)):]
				if text, ok := parse(strings.TrimSpace(string(rest))); ok && text.Verb != NoLint {
					return true
				}
			}
		}
	}
	return false
}

func cutWord(s string) (word, rest string) {
	rest = strings.TrimLeftFunc(s, func(r rune) bool { return unicode.IsLetter(r) || r == '-' || r == '_' })
	return s[:len(s)-len(rest)], rest
}

func parseOperands(verb Verb, operands string) Text {
	text := Text{Verb: verb, Reason: operands}
	// A comma continues the list of names, with or without a space after it.
	for more := verb == Ignore; more && text.Reason != "" && !strings.HasPrefix(text.Reason, "//"); {
		rest := strings.TrimLeftFunc(text.Reason, func(r rune) bool { return !unicode.IsSpace(r) })
		names := text.Reason[:len(text.Reason)-len(rest)]
		text.Names = slices.AppendSeq(text.Names, strings.FieldsFuncSeq(names, func(r rune) bool { return r == ',' }))
		text.Reason, more = strings.TrimSpace(rest), strings.HasSuffix(names, ",")
	}
	text.Reason = strings.TrimLeft(text.Reason, "/- \t")
	return text
}

// coversPerflint reports whether golangci-lint would let comment silence perflint.
func coversPerflint(comment string) bool {
	rest, ok := strings.CutPrefix(strings.TrimLeft(comment, "/ "), "nolint")
	if !ok {
		return false
	}
	list, ok := strings.CutPrefix(rest, ":")
	if !ok {
		return rest == "" || rest[0] == ' '
	}
	list, _, _ = strings.Cut(list, "//")
	for linter := range strings.SplitSeq(strings.ToLower(list), ",") {
		// Words after the name are a reason without its slashes.
		if words := strings.Fields(linter); len(words) > 0 && (words[0] == tool || words[0] == "all") {
			return true
		}
	}
	return false
}

// IgnoreComment returns the comment that suppresses rule. On a line of its own directly above the
// first line of a finding, it covers that finding.
func IgnoreComment(rule finding.Rule, reason string) string {
	return "//perflint:ignore " + string(rule) + " " + reason
}
