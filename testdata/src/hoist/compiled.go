package hoist

import (
	"io"
	"regexp"
	"strings"
	"text/template"
)

// IsWord keeps its comment.
func IsWord(s string) bool {
	re := regexp.MustCompile(`^\w+$`) /* want `regexp.MustCompile compiles the same pattern on every call; build it once, in a package-level variable \(hoist/regexp\)` */
	return re.MatchString(s)
}

func escape(s string) string {
	return strings.NewReplacer("<", "&lt;", ">", "&gt;").Replace(s) // want `hoist/replacer`
}

func digits(s string) bool {
	ok, _ := regexp.MatchString(`^\d+$`, s) // want `hoist/regexp`
	return ok
}

var takenRE int

func taken(s string) bool {
	return regexp.MustCompile("a").MatchString(s) || regexp.MustCompile("b").MatchString(s) // want `hoist/regexp` `hoist/regexp`
}

func greet(w io.Writer, name string) error {
	t := template.Must(template.New("greeting").Parse("Hello, {{.}}")) // want `hoist/template`
	return t.Execute(w, name)
}

// These are reported without a fix.

func invalid(s string) bool {
	return regexp.MustCompile("(").MatchString(s) // want `if it is valid, build`
}

func localConstant(s string) bool {
	const pattern = "a+"
	return regexp.MustCompile(pattern).MatchString(s) // want `hoist/regexp`
}

func invariant(pattern string, lines []string) (n int) {
	for _, line := range lines {
		if regexp.MustCompile(pattern).MatchString(line) { // want `build it once for the loop`
			n++
		}
	}
	return n
}

type checker struct{}

func (checker) valid(s string) bool {
	return regexp.MustCompile("early").MatchString(s) // want `if it is set before any other variable`
}

var ready = interface{ valid(string) bool }(checker{}).valid("")

// In the rest, each call needs its own.

func varies(patterns []string, s string) (n int) {
	for _, pattern := range patterns {
		if regexp.MustCompile(pattern).MatchString(s) {
			n++
		}
	}
	return n
}

func longest(s string) string {
	re := regexp.MustCompile("a|aa")
	re.Longest()
	return re.FindString(s)
}

func constructor() *regexp.Regexp { return regexp.MustCompile("a") }

func withFuncs(w io.Writer, funcs template.FuncMap) error {
	return template.Must(template.New("t").Funcs(funcs).Parse("{{f}}")).Execute(w, nil)
}
