package tune

type request struct{ extra map[string]int }

func EmptyMap() int {
	r := &request{extra: map[string]int{}}
	kept = r
	return r.extra["id"]
}
