//go:build go1.21

package escape

type tally struct{ n int }

// A caller that inlines this keeps t on its stack, but could not keep a copy that is made in the loop.
func findTally(all []tally) *tally {
	for _, t := range all { // want `t \(8 B\) moves to the heap`
		if t.n == 2 {
			return &t
		}
	}
	return nil
}
