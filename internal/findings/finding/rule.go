package finding

import (
	"maps"
	"slices"
	"strings"
)

// A Rule names one kind of finding as CHECK/RULE, such as "escape/variable".
type Rule string

// Check returns the name of the analyzer that owns r.
func (r Rule) Check() string {
	check, _, _ := strings.Cut(string(r), "/")
	return check
}

// Name returns r without its check. It is the Category of a diagnostic.
func (r Rule) Name() string {
	_, name, _ := strings.Cut(string(r), "/")
	return name
}

// Matches reports whether name, as users write it, selects r: its check, or r itself.
func (r Rule) Matches(name string) bool { return name == string(r) || name == r.Check() }

// IsBreach reports whether r finds no cost but a broken promise, or a fault in a directive.
func (r Rule) IsBreach() bool { return r.Matches("noalloc") || r.Matches("directive") }

// IsNote reports whether r only accounts for a cost, and names no remedy.
func (r Rule) IsNote() bool { return r.Matches("alloc") }

// NotInlined is the rule of the notes that say why a call is not inlined. Only explain shows them.
const NotInlined Rule = "alloc/inline"

// Parameter is the rule of the notes that say whether a parameter escapes. Only the guard shows them.
const Parameter Rule = "alloc/parameter"

// IsTuning reports whether r asks for a change of design, which only evidence of heat can justify.
func (r Rule) IsTuning() bool { return r.Matches("tune") }

// Regrown is the rule for growth that may be rare, so that only a profile of its line can show it.
const Regrown Rule = "tune/regrown"

// Summary says in one line what r finds.
func (r Rule) Summary() string { return summaries[r] }

var summaries = map[Rule]string{}

// Declare adds a rule to the catalogue. Passes call it from a package-level variable.
func Declare(r Rule, summary string) Rule {
	summaries[r] = summary
	return r
}

// Rules returns the rules of all linked passes, sorted.
func Rules() []Rule { return slices.Sorted(maps.Keys(summaries)) }
