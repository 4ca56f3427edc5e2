package calls

import "net"

var address = "example.org"

func NoPort() string {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return address
	}
	return host
}
