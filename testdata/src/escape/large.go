package escape

type sheet struct{ cells [4000]byte }

var lastSheet *sheet

// A copy in the branch would add a quarter to the time of that path.
func KeepIfFilled(b []byte) {
	var s sheet // want `^s \(4000 B\) moves to the heap[^;]*$`
	if copy(s.cells[:], b) > 0 {
		lastSheet = &s
	}
}
