package hoist

import (
	"fmt"
	"io"
	"regexp"
	"strings"
)

// A new variable above register would make the first of these wait, and the second run before it.
var (
	_            = register("json", io.Discard)
	defaultCodec = codecs["json"]
	codecs       = map[string]bool{}
)

func register(name string, w io.Writer) bool {
	w.Write([]byte("new codec"))                                 // want `unless that changes the order in which the variables are initialized`
	codecs[name] = regexp.MustCompile(`^\w+$`).MatchString(name) // want `if it is set before any other variable's initializer`
	return true
}

// An iterator waits at yield, while the loop over it assigns dir.
func walk() (all []string) {
	dir := "a"
	files := func(yield func(string) bool) {
		for range 3 {
			if !yield(dir + "/index.html") {
				return
			}
		}
	}
	for file := range files {
		all = append(all, file)
		dir += "/sub"
	}
	return all
}

func greedy(re *regexp.Regexp, s string) (first, second string) {
	first = re.ReplaceAllString(s, "_")
	re.Longest()
	return first, re.ReplaceAllString(s, "_")
}

// The right side is part of one concatenation, and no object.
func appended(s string) string {
	line := s
	for range 2 {
		line += "/" + s
	}
	return line
}

// Without the break, go vet would find the last line unreachable.
func onlyBreak(s string) bool {
	for {
		re, err := regexp.Compile("a+") // want `hoist/regexp`
		if err != nil {
			break
		}
		return re.MatchString(s)
	}
	return false
}

type suit int

const hearts suit = 1

// This reaches String without naming it or its type, so Go would not set the table first.
var trumps = fmt.Sprint(hearts)

func (s suit) String() string {
	return map[suit]string{1: "hearts", 2: "spades"}[s] // want `if it is set before any other variable's initializer`
}

// An initializer of another build reaches these, by the type or by a constant.
type (
	tone   int
	volume int
)

const (
	quiet volume = iota
	loud
)

func (t tone) String() string {
	return map[tone]string{1: "high", 2: "low"}[t] // want `if it is set before any other variable's initializer`
}

func (v volume) String() string {
	return map[volume]string{0: "quiet", 1: "loud"}[v] // want `if it is set before any other variable's initializer`
}

func eat(s *string, prefix string) (found bool) {
	*s, found = strings.CutPrefix(*s, prefix)
	return found
}

// The case runs before the default above it.
func defaultFirst(s string, keep *string) string {
	*keep = strings.ToUpper(s)
	switch {
	default:
		return strings.ToUpper(s)
	case eat(&s, "w") && eat(&s, "="):
		return ""
	}
}
