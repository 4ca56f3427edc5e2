package main

import "fmt"

func lookedUp(ports map[string]bool, host string, port int) bool {
	return ports[fmt.Sprintf("%s:%d", host, port)] // want `use host \+ ":" \+ strconv.Itoa\(port\)`
}

func stored(ports map[string]bool, host string, port int) {
	ports[fmt.Sprintf("%s:%d", host, port)] = true // want `strconv.AppendInt`
}
