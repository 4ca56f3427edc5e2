package hoist

import "strings"

var lines = strings.Fields("the quick brown fox jumps over a dog")

func Search8Lines() int { return search(lines, "FOX") }

func search(lines []string, word string) (n int) {
	for _, line := range lines {
		if strings.Contains(line, strings.ToLower(word)) {
			n++
		}
	}
	return n
}
