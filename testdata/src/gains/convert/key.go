package convert

var routes = map[string]int{line: 1}

func CompareAndLookUp() int { return route(raw) }

func route(request []byte) int {
	key := string(request)
	if key == "QUIT" {
		return 0
	}
	return routes[key]
}
