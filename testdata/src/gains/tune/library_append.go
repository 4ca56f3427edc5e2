package tune

import "time"

var moment = time.Unix(1e9, 0).UTC()

//go:noinline
func emit(text string) int { return len(append(output[:0], text...)) }

func AppendForm() int {
	return emit(moment.Format(time.RFC3339))
}
