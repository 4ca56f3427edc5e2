// Package nearest finds the valid name that a mistyped one was meant to be.
package nearest

import "strings"

// longest bounds the work on a name that is no typo of anything.
const longest = 200

// Name returns the valid name that is the fewest edits away from name, ignoring case. The first
// of equals wins. It returns "" only if valid is empty.
func Name(name string, valid []string) string {
	best, least := "", 0
	for i, candidate := range valid {
		if d := Distance(name, candidate); i == 0 || d < least {
			best, least = candidate, d
		}
	}
	return best
}

// Distance counts the insertions, deletions, replacements and swaps of neighbours that turn the
// start of a into the start of b, ignoring case.
func Distance(a, b string) int {
	s, t := letters(a), letters(b)
	// Rows i-2, i-1 and i of the table of distances between prefixes.
	older, old, row := make([]int, len(t)+1), make([]int, len(t)+1), make([]int, len(t)+1)
	for j := range row {
		row[j] = j
	}
	for i := range s {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range t {
			replace := old[j]
			if s[i] != t[j] {
				replace++
			}
			row[j+1] = min(replace, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && s[i] == t[j-1] && s[i-1] == t[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(t)]
}

func letters(name string) []rune {
	return []rune(strings.ToLower(name[:min(len(name), longest)]))
}
