package tune

import "example.com/names"

var host = "www.example.org"

func Labels() int {
	labels := names.Labels(host)
	return len(labels[0]) + len(labels)
}
