package tune

import "net"

var remote = "192.0.2.1:8080"

func NoAddress() bool { return net.ParseIP(remote) != nil }
