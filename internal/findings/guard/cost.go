// Package guard finds the costs of hot code that an earlier version of it did not have.
//
// It compares costs by what they are, not by where they stand or what they are called, and follows
// calls into helpers that only one version has. So renaming, reformatting, moving code, and
// extracting or inlining a helper add nothing.
package guard

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A Cost is an allocation, a large copy or the like, reduced to what outlasts a refactoring.
type Cost struct {
	Func   string // as baseline.FuncKey spells it
	Class  Class
	Target string // the type, or the callee; one of the same package starts with a dot

	Loops    int   // of its own function
	Branch   bool  // some iterations, or outside loops some calls, skip it
	Reserved bool  // it is growth into a capacity that was reserved
	Sites    int64 // the places where it allocates, in callees too
	Hot      bool

	// A baseline from before these were recorded leaves them zero, and then they decide nothing.
	Size    finding.Amount
	Bypass  finding.Bypass
	Buffer  finding.Buffer
	Stage   int
	Firm    int64 // of Sites; see Weigh
	Weighed bool  // Firm is known
	Lent    bool  // its result goes back to a pool

	// These only choose which of several like costs is the new one.
	Subject, Context string

	// These describe a cost of today.
	Index     int    // of its finding
	Slight    bool   // it is not worth a report, even if it is new
	Grows     string // what it makes room in
	Reserves  bool   // it gives a builder its capacity
	Measured  bool   // a measurement makes it hot, and has seen its callees too
	HotCallee bool   // the callee is guarded itself
}

// A Class is a kind of allocation, or the rule of another cost.
type Class string

const (
	call        Class = "call"
	put         Class = "put" // into a pool; it is no cost, but its loss is one
	slice       Class = "slice"
	sliceGrowth Class = "slice-growth"
)

// CostOf returns the cost that a finding stands for.
func CostOf(f *finding.Finding) Cost {
	id := baseline.IDOf(f)
	c := Cost{
		Func: id.Func, Class: Class(f.Rule), Subject: id.Subject,
		Loops: f.Heat.Depth, Branch: f.Heat.Branch, Hot: f.Heat.Level == finding.Hot,
	}
	a := f.Alloc
	if a == nil {
		return c
	}
	c.Class, c.Target = Class(strings.ReplaceAll(a.Kind.String(), " ", "-")), a.Type
	c.Size, c.Bypass, c.Buffer, c.Stage, c.Lent = a.Size, a.Bypass, a.Buffer, a.Stage, a.Pool == finding.Lends
	c.Grows, c.Reserved, c.Reserves = a.Grows, a.Reserved, a.Reserves
	switch {
	case a.Certainty == finding.Unsure: // only its buffer or its pool is of interest
	case a.Kind == finding.Call:
		c.Sites = a.Sites
	default:
		c.Sites = 1
	}
	c.Slight = c.Sites == 0
	if a.Pool == finding.Puts && c.Sites == 0 {
		c.Class, c.Target, c.Subject = put, "", ""
		return c
	}
	if callee := a.Callee; callee.Name != "" && callee.Package == f.Func.Package {
		c.Target = "." + baseline.FuncKey(callee.Name)
	} else if callee.Name != "" {
		c.Target = callee.Package + "." + baseline.FuncKey(callee.Name)
	}
	c.Target = baseline.SubjectKey(strings.ReplaceAll(c.Target, "|", "/"))
	return c
}

// helper returns the function of the same package that c calls.
func (c *Cost) helper() (name string, ok bool) {
	name, ok = strings.CutPrefix(c.Target, ".")
	return name, ok && c.Class == call
}

// isBorrowed reports whether c grows a buffer that outlives the call of its function.
func (c *Cost) isBorrowed() bool {
	return c.Buffer.Owner == finding.Passed || c.Buffer.Owner == finding.Shared
}

// frequency orders costs by how often a call of their function pays them.
func (c *Cost) frequency() int {
	if c.Branch {
		return 2 * c.Loops
	}
	return 2*c.Loops + 1
}

// String describes c for a summary.
func (c Cost) String() string {
	text := strings.ReplaceAll(string(c.Class), "-", " ")
	if what := cmp.Or(strings.TrimPrefix(c.Target, "."), c.Subject); what != "" {
		text = fmt.Sprintf("%s: %s", text, what)
	}
	if c.Loops > 0 {
		text += ", in a loop"
	}
	return text
}
