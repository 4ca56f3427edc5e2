package eager

type entry struct{ hits int }

var cache = map[string]*entry{"a": {hits: 1}}

func CacheHit() int {
	fresh := &entry{}
	if old := cache["a"]; old != nil {
		return old.hits
	}
	cache["a"] = fresh
	return 0
}
