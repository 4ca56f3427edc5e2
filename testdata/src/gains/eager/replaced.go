package eager

var Shared, Chosen = &entry{hits: 2}, &entry{}

func Default() int {
	e := &entry{}
	if Shared != nil {
		e = Shared
	}
	Chosen = e
	return e.hits
}
