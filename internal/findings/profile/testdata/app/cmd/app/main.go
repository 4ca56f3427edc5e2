// App writes a profile of all its allocations. A comment that names a rule says how many objects a
// finding of that rule on its line is to be charged with in each round, and what it speaks of.
package main

var sink any

func work() {
	sink = new([4]int) // escape/literal 1
}
