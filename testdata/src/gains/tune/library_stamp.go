package tune

import "time"

func Stamped() string {
	return moment.Format(time.RFC3339) + " " + line
}
