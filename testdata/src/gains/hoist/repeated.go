package hoist

import "net/url"

var address = &url.URL{RawQuery: "name=go&sort=asc&page=2"}

func Query3Times() int {
	name := address.Query().Get("name")
	order := address.Query().Get("sort")
	return len(name) + len(order) + len(address.Query().Get("page"))
}
