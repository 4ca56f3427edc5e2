// Package gains holds the test and the benchmark that back the gains on the checks' pages.
//
// The file testdata/src/gains/CHECK/RULE.go is the "before" of a rule, which must report it.
// Its exported functions are the cases: they take nothing and return a result to compare.
// RULE.go.golden is the "after". If the rule has fixes, that is what they write, and -update writes
// it. Otherwise it follows the message's remedy. Other files are shared by both sides.
//
// Each case has a row in passes/CHECK/doc.md, and the test asserts the drop in allocations that the
// row claims. The benchmark prints the rows:
//
//	go test ./internal/testing/gains -run Gains/format -update
//	go test ./internal/testing/gains -run '^$' -bench Gains/format -v
package gains
