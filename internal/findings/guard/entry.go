package guard

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A baseline holds a cost as an entry of the check "guard". Users keep these, so the form is fixed:
//
//	PACKAGE FUNCTION guard/CLASS HEAT loops=N sites=N[ branch][ reserved] | TARGET | SUBJECT
const check = "guard"

// Owns reports whether a baseline's entry holds a Cost.
func Owns(e baseline.Entry) bool { return e.Rule.Check() == check }

// Entry returns c as an entry of the package with the given import path.
func (c *Cost) Entry(pkgPath string) baseline.Entry {
	facts := fmt.Sprintf("loops=%d sites=%d", c.Loops, c.Sites)
	if c.Branch {
		facts += " branch"
	}
	if c.Reserved {
		facts += " reserved"
	}
	e := baseline.Entry{Heat: finding.Warm, ID: baseline.ID{
		Package: baseline.PackageKey(pkgPath), Func: c.Func, Rule: finding.Rule(check + "/" + c.Class),
		Subject: strings.Join(strings.Fields(facts+" | "+c.Target+" | "+c.Subject), " "),
	}}
	if c.Hot {
		e.Heat = finding.Hot
	}
	return e
}

// Stored returns the costs among a baseline's entries.
func Stored(entries []baseline.Entry) (costs []Cost) {
	for _, e := range entries {
		if !Owns(e) {
			continue
		}
		facts, rest, _ := strings.Cut(e.Subject, "|")
		target, subject, _ := strings.Cut(rest, "|")
		c := Cost{
			Func: e.Func, Class: Class(e.Rule.Name()), Hot: e.Heat == finding.Hot,
			Target: strings.TrimSpace(target), Subject: strings.TrimSpace(subject),
		}
		// A fact that cannot be read counts as zero, which can only make today's cost look new.
		for fact := range strings.FieldsSeq(facts) {
			switch name, value, _ := strings.Cut(fact, "="); name {
			case "loops":
				c.Loops, _ = strconv.Atoi(value)
			case "sites":
				c.Sites, _ = strconv.ParseInt(value, 10, 64)
			case "branch":
				c.Branch = true
			case "reserved":
				c.Reserved = true
			}
		}
		costs = append(costs, c)
	}
	return costs
}
