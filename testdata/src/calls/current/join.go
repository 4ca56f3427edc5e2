package main

import "strings"

func joins(name string, args []string) {
	show(name + "(" + strings.Join(args, ", ") + ")") // want `strings.Join builds a string only to be concatenated`
	show(strings.Join(args, "") + name)               // want `one strings.Builder`
	show(len(name + strings.Join(args, ", ")))
	name += "(" + strings.Join(args, ", ")
	show(name)
}
