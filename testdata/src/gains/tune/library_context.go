package tune

import "context"

type routeKey struct{}

type route struct {
	id int
}

var routed context.Context

func Context() int {
	r := &route{id: rounds}
	routed = context.WithValue(context.Background(), routeKey{}, r)
	return routed.Value(routeKey{}).(*route).id
}
