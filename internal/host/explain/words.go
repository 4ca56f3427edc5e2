package explain

import (
	"fmt"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
)

// Describe returns a cost, and then the lines that explain it. locate words a position.
func Describe(v *gate.Verdict, locate func(finding.Span) string) (headline string, details []string) {
	add := func(label, text string) {
		if text != "" {
			details = append(details, label+": "+text)
		}
	}
	add("because", v.Why)
	for _, step := range v.Related {
		add("  "+locate(step.Span), step.Message)
	}
	if v.Alloc != nil && v.Alloc.Certainty == finding.Unsure {
		add("unsure", "the model cannot tell whether this allocates")
	}
	add("evidence", v.Evidence())
	if v.Fix != nil {
		add("fix", v.Remedy.Text)
	} else {
		add("remedy", v.Remedy.Text)
	}
	if v.Rule != finding.NotInlined {
		add("hidden", string(v.Hidden))
	}
	return fmt.Sprintf("%s (%s)", v.Headline(), v.Rule), details
}

// summary counts the costs that verdicts account for.
func summary(verdicts []gate.Verdict) string {
	var allocations, unknown, copies, indirect int
	for i := range verdicts {
		switch v := &verdicts[i]; {
		case v.Rule.Matches("copies"):
			copies++
		case v.Rule.Matches("dispatch"):
			indirect++
		case v.Alloc != nil && v.Alloc.Certainty == finding.Unsure:
			unknown++
		case v.Alloc != nil || v.Price.Allocs > 0:
			allocations++
		}
	}
	var parts []string
	count := func(n int, one, many string) {
		if n == 1 {
			parts = append(parts, "1 "+one)
		} else if n > 1 {
			parts = append(parts, fmt.Sprint(n, " ", many))
		}
	}
	if allocations+unknown+indirect == 0 {
		parts = append(parts, "nothing allocates here")
	}
	count(allocations, "allocation", "allocations")
	count(unknown, "place where the model is unsure", "places where the model is unsure")
	count(copies, "large copy", "large copies")
	count(indirect, "indirect call", "indirect calls")
	return strings.Join(parts, ", ")
}

// Label returns a word or two that mark an allocation in the source, or "" if f is not known to be one.
func Label(f *finding.Finding) string {
	a := f.Alloc
	switch {
	case a == nil && f.Price.Allocs == 0, a != nil && a.Certainty == finding.Unsure:
		return ""
	case a != nil && (a.Cold || a.Reserved):
		return "" // it seldom happens
	case a != nil && a.Certainty == finding.Sometimes:
		return "alloc?"
	case f.Price.Bytes > 0:
		return fmt.Sprintf("alloc %d B", f.Price.Bytes)
	}
	return "alloc"
}
