package tune

type address struct{ user, host string }

//go:noinline
func (a *address) String() string { return a.user + "@" + a.host }

var home = address{words[0], words[1]}

func Remembered() string { return home.String() }
