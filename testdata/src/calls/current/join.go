package main

import "strings"

func joins(name string, args []string, b []byte) {
	next := func() string { args[0] = "changed"; return ")" }
	show(name + "(" + strings.Join(args, ", ") + ")") // want `strings.Join builds a string only to be concatenated`
	show(strings.Join(args, "") + name)               // want `one strings.Builder`
	show("(" + strings.Join(args, ", ") + next())
	show(string(b) + strings.Join(args, ", "))
	show(name + name + name + strings.Join(args, ", "))
	show(len(name + strings.Join(args, ", ")))
	name += "(" + strings.Join(args, ", ")
	show(name)
}
