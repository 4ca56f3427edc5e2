// Package differential tests that no fix changes behaviour, breaks a build or costs more.
//
// A seeded generator puts each fix's pattern into ordinary but awkward surroundings. The programs
// that perflint -hot=all -fix changes are run before and after, on inputs from empty to huge, and must
// agree in results, side effects and panics. Afterwards they must be free of races, build for another
// system, and allocate no more objects and at most 10% more bytes.
//
//	go test ./internal/testing/differential
//	go test ./internal/testing/differential -run /Fixes -v -timeout=0 -programs=20000 -seed=2
//	go test ./internal/testing/differential -run /Fixes -time -programs=1000
//	go test ./internal/testing/differential -run /Fixes -patterns=calls/split -perflint=/path/to/perflint
//
// With -time they must also be at most 10% and 5 ns slower. That is for runs by hand, as is -sweep,
// which looks for a length at which a fix has changed how a slice grows.
//
// A failure gives the flags that repeat it.
//
// # Adding a pattern
//
// Every rule that can carry a fix needs a pattern in testdata/patterns/CHECK.txt, and every pattern
// must get a fix of its rule. A pattern is the code before the fix:
//
//	-- calls/split first part --
//	key := strings.$<Split|SplitAfter>($text, $separator)[0]
//	$use key
//
// Write one statement a line, indented with tabs, and keep a literal on one line, because other
// statements are put between the lines. Imports are added. Shapes that must not be fixed go in as
// later choices of a pattern that is. The result must not depend on the order of a map.
//
//	$<a|b|c>  one of these
//	$keep x   hands on a result: it is returned, stored or passed
//	$use x    the same, or else only len(x) is used
//	$text     a hole, filled with a plain or an awkward operand; testdata/surroundings.txt lists them all
//	@         the number of the program, which makes a package-level name unique
//	==        on a line of its own, starts package-level declarations
//	== TAGS   starts those of a file with that build constraint, or with "test" those of a test file
//
// Surroundings are written in the same way, and know nothing of the patterns.
//
// If a check's fixes may reserve memory that goes unused, its file starts with a line such as
// "Reserves on failure: 5 KiB" or "Reserves: 256 bytes in format/concat", which ends with a part of the
// patterns' names. The check's page must state that size.
// A pattern whose name ends in ", given room" is fixed with -prealloc.room, which stands in for a profile.
package differential
