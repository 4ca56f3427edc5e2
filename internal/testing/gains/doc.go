// Package gains measures what each rule gains, and writes the figures to the checks' pages.
//
// The file testdata/src/gains/CHECK/RULE.go is the "before" of a rule, which must report it.
// Its exported functions are the cases: they take nothing and return a result to compare.
// RULE.go.golden is the "after". If the rule has fixes, that is what they write, and -update writes
// it. Otherwise it follows the message's remedy. A rule may have more such pairs, as RULE_TOPIC.go.
// Other files are shared by both sides.
//
// The test counts the allocations of both sides and compares them with the table of gains in
// passes/CHECK/doc.md. With -update it times them too, refuses a case that gains too little, and
// writes that table:
//
//	go test ./internal/testing/gains -run Gains/format -update
package gains
