package tune

import "net/url"

var target = &url.URL{RawQuery: "page=2&sort=name&limit=50"}

func Query() string {
	return target.Query().Get("sort")
}
