package tune

//go:noinline
func firstMatch() *match { return &match{name: words[0]} }

func ByValue() string { return firstMatch().name }
