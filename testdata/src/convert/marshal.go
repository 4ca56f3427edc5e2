package main

import "encoding/json"

type serial int

var lastSerial = []byte("0")

func (s *serial) MarshalJSON() ([]byte, error) { lastSerial[0]++; return lastSerial, nil }

// The elements of a slice are addressable, so Marshal calls the method.
func overwrittenByMarshal(seen map[string]int, all []serial) int {
	key := string(lastSerial)
	json.Marshal(all)
	if key == "0" {
		return seen[key]
	}
	return 0
}
