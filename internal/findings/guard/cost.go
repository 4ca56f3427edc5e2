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
	Cold     bool // it is on a rare path, and only tells that a like cost elsewhere is not new

	// A baseline from before these were recorded leaves them zero, and then they decide nothing.
	Size     finding.Amount
	Bypass   finding.Bypass
	Buffer   finding.Buffer
	Stage    int
	Result   string // as in finding.Alloc
	Usual    int64  // as in finding.Alloc
	Either   bool   // where its branch is not taken, a like cost is paid; see MarkEither
	Recycled bool   // its result goes back to a pool
	Escapes  bool   // it is a parameter that reaches the heap

	// These only choose which of several like costs is the new one.
	Subject, Context string

	// These describe a cost of today.
	Index     int  // of its finding
	Minor     bool // it is not worth a report, even if it is new
	Odds      finding.Odds
	InLiteral bool   // a func literal holds it
	Sure      bool   // it allocates whenever it runs
	Origin    Origin // of its callee
	Grows     string // what it makes room in
	Reserves  bool   // it gives a builder its capacity
	Temporary bool   // as in finding.Alloc
	Opaque    bool   // it is a call that leads only to unknown code, and is listed for later versions alone
	Measured  bool   // a measurement makes it hot, and has seen its callees too
	HotCallee bool   // the callee is guarded itself
}

// A Class is a kind of allocation, or the rule of another cost.
type Class string

const (
	call     Class = "call"
	unknown  Class = "unknown-call"
	put      Class = "put" // into a pool; it is no cost, but its loss is one
	box      Class = "box"
	object   Class = "object"
	variable Class = "variable"

	parameter Class = "parameter" // it is no cost, but callers pay if it begins to escape
)

// CostOf returns the cost that a finding stands for.
func CostOf(f *finding.Finding) Cost {
	id := baseline.IDOf(f)
	c := Cost{
		Func: id.Func, Class: Class(f.Rule), Subject: id.Subject,
		Loops: f.Heat.Depth, Branch: f.Heat.Branch, Hot: f.Heat.Level == finding.Hot, Cold: f.Heat.Cold == finding.RarePath,
		InLiteral: f.Heat.InLiteral,
	}
	if f.Rule == finding.Parameter {
		c.Class, c.Escapes = parameter, !f.IsAllClear()
		c.Subject, c.Target, _ = strings.Cut(strings.ReplaceAll(id.Subject, "|", "/"), " ")
	}
	a := f.Alloc
	if a == nil {
		return c
	}
	c.Class, c.Target, c.Result = Class(strings.ReplaceAll(a.Kind.String(), " ", "-")), targetOf(f), oneWord(a.Result)
	c.Size, c.Bypass, c.Buffer, c.Stage, c.Recycled = a.Size, a.Bypass, a.Buffer, a.Stage, a.Pool == finding.Recycled
	c.Bypass.Nested = a.Bypass.Nested && (c.Branch || a.Bypass.Tests != "") // not if all other branches fail
	c.Grows, c.Reserved, c.Reserves, c.Odds = a.Grows, a.Reserved, a.Reserves, a.Odds
	c.Sure, c.Origin, c.Temporary = a.Certainty == finding.Sure, originOf(f), a.Temporary
	switch {
	case a.Certainty == finding.Unsure: // only its buffer or its pool is of interest
	case a.Inlined, c.Cold:
	case a.Kind == finding.Call:
		c.Sites, c.Usual = a.Sites, a.Usual
	default:
		c.Sites = 1
	}
	if c.Minor = c.Sites == 0; c.Minor && a.Pool == finding.Puts {
		c.Class, c.Target, c.Subject = put, "", ""
	}
	return c
}

func targetOf(f *finding.Finding) string {
	target := f.Alloc.Type
	if callee := f.Alloc.Callee; callee.Name != "" && callee.Package == f.Func.Package {
		target = "." + baseline.FuncKey(callee.Name)
	} else if callee.Name != "" {
		target = callee.Package + "." + baseline.FuncKey(callee.Name)
	}
	return baseline.SubjectKey(strings.ReplaceAll(target, "|", "/"))
}

// oneWord spells a type as a fact of an entry.
var oneWord = strings.NewReplacer("interface{}", "any", " ", "", "|", "/").Replace

// helper returns the function of the same package that c calls.
func (c *Cost) helper() (name string, ok bool) {
	name, ok = strings.CutPrefix(c.Target, ".")
	return name, ok && c.Class == call
}

// IsRemote reports whether c calls a function of the standard library that hardly ever allocates.
func (c *Cost) IsRemote() bool { return c.Odds == finding.Remote && c.Origin == standard }

// An Origin says whose code a callee is.
type Origin uint8

const (
	noCallee Origin = iota
	own             // in the user's modules
	dependency
	standard
)

func originOf(f *finding.Finding) Origin {
	switch {
	case f.Alloc.Kind != finding.Call:
		return noCallee
	case f.Alloc.OwnCallee:
		return own
	case isStandard(targetOf(f), f.Func.Package):
		return standard
	}
	return dependency
}

// isStandard reports whether a callee of a package belongs to the standard library.
func isStandard(callee, pkgPath string) bool {
	root, _, _ := strings.Cut(pkgPath, "/") // the path of a module need not have a dot
	isOwn := strings.HasPrefix(callee, ".") || strings.HasPrefix(callee, root+"/") || strings.HasPrefix(callee, root+".")
	host, _, hasFolder := strings.Cut(callee, "/")
	return !isOwn && !(hasFolder && strings.Contains(host, "."))
}

// product returns the type of the value that c allocates for, or "" if that is unknown.
func (c *Cost) product() string {
	switch {
	case c.Result != "", c.Class == call, c.Sites == 0:
		return c.Result
	case c.Class == box:
		return "any"
	case c.Class == object, c.Class == variable:
		return "*" + oneWord(c.Target)
	}
	return oneWord(c.Target)
}

// outlivesCall reports whether c grows a buffer that outlives the call of its function.
func (c *Cost) outlivesCall() bool {
	return c.Buffer.Owner == finding.Passed || c.Buffer.Owner == finding.Shared
}

// temporaries counts the sites that a call which appends to a slice reaches however much room that has.
// Those of a helper are listed by themselves.
func (c *Cost) temporaries() int64 {
	if _, isHelper := c.helper(); isHelper || !c.Temporary || !strings.HasPrefix(c.Result, "[]") {
		return 0
	}
	return c.Usual
}

// frequency orders costs by how often a call of their function pays them.
func (c *Cost) frequency() int {
	if c.Branch {
		return 2 * c.Loops
	}
	return 2*c.Loops + 1
}

// tests returns a word for each test that can skip c.
func (c *Cost) tests() []string { return splitTests(c.Bypass.Tests) }

func splitTests(tests string) []string {
	return strings.FieldsFunc(tests, func(r rune) bool { return r == ',' })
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
