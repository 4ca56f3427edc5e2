package room

type waypoint struct{ text string }

// Another package could append to Waypoints twice, and would then write one element twice.
type Route struct{ Waypoints []waypoint }

func (r *Route) add(text string) {
	r.Waypoints = append(r.Waypoints, waypoint{text}) // want `prealloc/growth`
}
