package main

import "fmt"

func init() { fmt.Printf("%q\n", doubled("aé\xff")) }

func doubled(text string) string {
	s := ""
	for _, r := range text {
		s += string(r) + "-" + string(-r) // want `format/concat`
	}
	return s
}
