package tune

import "example.com/names"

var query = &names.Query{Labels: words, Options: map[string]string{"size": "512"}}

func SharedParts() int {
	next := query.Copy()
	next.ID++
	kept = next
	return next.ID
}
