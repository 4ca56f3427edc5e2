package hoist

var (
	text = "a <b> 2024-05-06"
	word = "func"
	rows = [][]int{{1, 2, 2}, {3}, {4, 4}, {5, 6}, {7}, {8}, {9}, {1}}
)
