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
		anchored := "^" + regexp.QuoteMeta(prefix)          // want `hoist/invariant`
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

func checked(s string) (string, error) {
	re, err := regexp.Compile(`\d+`) // want `hoist/regexp`
	if err != nil {
		return "", err
	}
	return re.FindString(s), nil
}

func errorReturned(s string) (bool, error) {
	ok, err := regexp.MatchString(`\d+`, s) // want `hoist/regexp`
	return ok, err
}
