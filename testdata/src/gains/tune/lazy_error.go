package tune

import "fmt"

//go:noinline
func check(name string, limit int) error { return fmt.Errorf("%q is over %d", name, limit) }

func UnreadError() bool { return check(line, 10*rounds) != nil }
