package tune

import "sort"

type byLength []string

func (s byLength) Len() int           { return len(s) }
func (s byLength) Less(i, j int) bool { return len(s[i]) < len(s[j]) }
func (s byLength) Swap(i, j int)      { s[i], s[j] = s[j], s[i] }

func Sorted() string {
	few := byLength{words[0], words[1], words[4]}
	sort.Sort(few)
	return few[0]
}
