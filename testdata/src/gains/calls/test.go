package calls

import (
	"regexp"
	"strings"
)

var pair = regexp.MustCompile(`(\w+),(\w+)`)

func Submatch() bool { return pair.FindStringSubmatch(line) != nil }

func AnyComma() bool { return strings.Count(line, "a,") > 0 }

var authorization = "Bearer 4f6Ac81D2e"

func LowerPrefix() bool {
	return strings.HasPrefix(strings.ToLower(authorization), "bearer ")
}
