package tune

import "net"

type peer struct{ address net.IP }

var (
	current peer
	literal = "192.0.2.1"
)

func Address() bool {
	current.address = net.ParseIP(literal)
	return current.address.IsLoopback()
}
