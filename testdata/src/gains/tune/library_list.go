package tune

import "container/list"

type entry struct {
	id int
}

var recent list.List

func List() int {
	e := &entry{id: rounds}
	recent.Init().PushFront(e)
	return e.id
}
