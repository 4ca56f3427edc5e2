package tune

var item any = line

//go:noinline
func simplify(x any) any {
	switch v := x.(type) {
	case string:
		if v != "" {
			return v
		}
	}
	return nil
}

func BoxedAgain() bool { return simplify(item) != nil }
