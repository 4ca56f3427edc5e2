package hoist

import "regexp"

func shadows(line, sep string) string {
	splitRE := regexp.MustCompile(sep)
	if line == "" {
		splitRE := regexp.MustCompile( // want `hoist/regexp`
			`\s+`)
		return splitRE.Split(line, -1)[0]
	}
	return splitRE.Split(line, -1)[0]
}

//go:noinline

// directed keeps its directive.
func directed(s string) bool { return regexp.MustCompile(`\w+`).MatchString(s) } // want `hoist/regexp`

func otherBuild(s string) bool {
	return regexp.MustCompile(separator).MatchString(s) // want `if it is valid in every build`
}

func throughVariables(lines []string, prefix string) (n int) {
	for _, line := range lines {
		anchored := "^" + regexp.QuoteMeta(prefix)
		if regexp.MustCompile(anchored).MatchString(line) { // want `build it once for the loop`
			n++
		}
	}
	return n
}

func onFailure(err error) bool {
	if err != nil {
		return regexp.MustCompile("timeout").MatchString(err.Error()) // want `same pattern[^;]*$`
	}
	return false
}
