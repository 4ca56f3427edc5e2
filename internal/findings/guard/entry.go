package guard

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A baseline holds a cost as an entry of the check "guard". Users keep these, so the form is fixed:
//
//	PACKAGE FUNCTION guard/CLASS HEAT loops=N sites=N[ FACT...] | TARGET | SUBJECT
//
// A reader skips the facts that it does not know, and takes those that are missing for zero.
const check = "guard"

var owners = []string{finding.NoBuffer: "", finding.Own: "own", finding.Passed: "passed", finding.Shared: "shared"}

// Owns reports whether a baseline's entry holds a Cost.
func Owns(e baseline.Entry) bool { return e.Rule.Check() == check }

// Entry returns c as an entry of the package with the given import path.
func (c *Cost) Entry(pkgPath string) baseline.Entry {
	e := baseline.Entry{Heat: finding.Warm, ID: baseline.ID{
		Package: baseline.PackageKey(pkgPath), Func: c.Func, Rule: finding.Rule(check + "/" + c.Class),
		Subject: strings.Join(strings.Fields(c.facts()+" | "+c.Target+" | "+c.Subject), " "),
	}}
	if c.Hot {
		e.Heat = finding.Hot
	}
	return e
}

func (c *Cost) facts() string {
	facts := fmt.Sprintf("loops=%d sites=%d", c.Loops, c.Sites)
	add := func(holds bool, fact string) {
		if holds {
			facts += " " + fact
		}
	}
	add(c.Class == call, fmt.Sprintf("firm=%d", c.Usual)) // an earlier release counted more
	add(c.Branch, "branch")
	add(c.Reserved, "reserved")
	add(c.Size != finding.Amount{}, "size="+c.Size.String())
	add(c.Buffer.Owner != finding.NoBuffer, "buffer="+owners[c.Buffer.Owner])
	add(c.Buffer.Room != finding.Amount{}, fmt.Sprintf("room=%s filled=%d", c.Buffer.Room, c.Buffer.Filled))
	add(c.Bypass.Tests != "", "tests="+c.Bypass.Tests)
	add(c.Bypass.Apart > 0, fmt.Sprintf("apart=%d", c.Bypass.Apart))
	add(c.Branch && c.Bypass.EndLoop, "last")
	add(c.Either, "either")
	add(c.Stage > 0, fmt.Sprintf("stage=%d", c.Stage))
	add(c.Recycled, "lent")
	add(c.Result != "", "result="+c.Result)
	add(c.Cold, "cold")
	add(c.Escapes, "escapes")
	return facts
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
		for fact := range strings.FieldsSeq(facts) {
			c.read(fact)
		}
		// Earlier entries took the copy that this method makes for growth.
		c.Reserved = c.Reserved && c.Target != "bytes.Buffer.String"
		costs = append(costs, c)
	}
	return costs
}

// read sets one fact. One that cannot be read counts as zero.
func (c *Cost) read(fact string) {
	switch name, value, _ := strings.Cut(fact, "="); name {
	case "loops":
		c.Loops, _ = strconv.Atoi(value)
	case "sites":
		c.Sites, _ = strconv.ParseInt(value, 10, 64)
	case "branch":
		c.Branch = true
	case "reserved":
		c.Reserved = true
	case "size":
		c.Size = finding.ParseAmount(value)
	case "buffer":
		c.Buffer.Owner = finding.Owner(max(slices.Index(owners, value), 0))
	case "room":
		c.Buffer.Room = finding.ParseAmount(value)
	case "filled":
		c.Buffer.Filled, _ = strconv.ParseInt(value, 10, 64)
	case "tests":
		c.Bypass.Tests = value
	case "firm":
		c.Usual, _ = strconv.ParseInt(value, 10, 64)
	case "stage":
		c.Stage, _ = strconv.Atoi(value)
	case "lent":
		c.Recycled = true
	case "result":
		c.Result = value
	case "cold":
		c.Cold = true
	case "escapes":
		c.Escapes = true
	case "either":
		c.Either = true
	case "last":
		c.Bypass.EndLoop = true
	case "apart":
		c.Bypass.Apart, _ = strconv.Atoi(value)
	}
}
