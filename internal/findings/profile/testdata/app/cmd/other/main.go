// Other has the same names as app, and is not the program that is profiled.
package main

var sink any

func work() {
	sink = new([4]int) // escape/literal 0
}

func main() { work() }
