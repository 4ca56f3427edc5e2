// Package finding defines the record that passes produce and everything after them consumes.
//
// A Finding is plain data that outlives syntax and types. Passes record every real cost, whatever
// its heat, so the driver can cache findings once and the gate can choose among them under any
// settings, profile or baseline.
package finding

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
)

// A Finding is one cost that the compiled program pays.
type Finding struct {
	Rule  Rule
	Span  Span // the expression that pays, or a variable's declaration
	Cause Span // of the findings that share a cause, the gate keeps one; //line directives do not move it
	Func  Func

	// Origin is where the text of Span really is, if a //line directive moves Span; or else zero.
	Origin Span

	Also []Span // other code in the package that pays the same cost, for a profile to measure

	What   string // "buf (512 B) moves to the heap"
	Why    string // "it is passed to io.Writer.Write"; may be empty
	Remedy Remedy

	// Subject identifies the cost within Func, independently of position, layout and wording.
	Subject string

	Heat    Heat
	Price   Price
	Ignored bool // by a directive

	Alloc   *Alloc // set in the notes on allocations
	Related []Step
	Fix     *Fix
	Room    *Room // a fix that the gate may complete

	Measure Measure // set by the gate from a profile
	Change  string  // set by the guard, for a cost of hot code that is new: "moved into a loop"
}

// A Price estimates one execution of a site.
type Price struct {
	Nanos  float64 // time that the remedy would save
	Allocs int     // heap objects that the remedy would save
	Bytes  int64   // their size in all, or 0 if it is unknown
	Of     int64   // if Bytes are cut from each value of a type, the size of that type
}

// A Measure is what a profile shows of a finding.
type Measure struct {
	Share float64 // of the profile's total, from 0 to 1
	Text  string  // "14% of allocated objects"
	Doubt float64 // the part of Share that may be that of other costs, which ranking leaves out

	Hot   bool // the share reaches -profile.min, in any one benchmark
	Faint bool // only by a few CPU samples of benchmarks, which the next run may not have

	Outgrows bool // its objects are larger than StackRoom, so its fix would save nothing
	Referred bool // its remedy is that of another finding, which is charged with its objects too

	Objects, CPU float64 // shares of allocated objects and of CPU time
	Samples      uint64  // the same for findings that were charged with the same samples
}

// Own returns the share that ranks the finding.
func (m Measure) Own() float64 { return m.Share - m.Doubt }

// Limit records that the profile cannot tell the finding from other costs, and that only so much
// of Share is to count as its own.
func (m *Measure) Limit(own float64) {
	if own >= m.Own() {
		return
	}
	if m.Doubt == 0 {
		m.Text = "up to " + m.Text
	}
	m.Doubt = m.Share - own
}

// Func is the top-level function around a finding. Name is empty outside functions.
type Func struct {
	Package string // import path
	Name    string // as the runtime prints it, without type parameters: "F", "T.M" or "(*T).M"
	Line    int    // of the func keyword
	EndLine int
}

// A Step is one position on the path that explains a finding.
type Step struct {
	Span    Span
	Origin  Span // as in a Finding
	Message string
}

// Written is as for a Finding.
func (s Step) Written() Span { return cmp.Or(s.Origin, s.Span) }

// A Fix is a set of edits that keeps behaviour and compiles when applied alone.
type Fix struct {
	Message string
	Edits   []Edit
}

// An Edit replaces the bytes from Start to End of a file as it was analysed.
type Edit struct {
	File       string
	Start, End int
	New        string
}

// Message words the cost, its cause and its remedy. It ends with the rule, because go vet prints
// no analyzer name.
func (f *Finding) Message() string {
	var b strings.Builder
	part := func(before, text, after string) {
		if text != "" {
			b.WriteString(before + text + after)
		}
	}
	part("", f.Change, ": ")
	b.WriteString(f.Headline())
	part(" (", f.Evidence(), ")")
	part(" because ", f.Why, "")
	part("; ", f.Remedy.Text, "")
	part(" (", string(f.Rule), ")")
	return b.String()
}

// Headline words the cost and how often it is paid.
func (f *Finding) Headline() string { return strings.TrimSuffix(f.What+" "+f.frequency(), " ") }

// Evidence names what makes the site matter and is not on the screen.
func (f *Finding) Evidence() string {
	if text := cmp.Or(f.Measure.Text, f.Heat.Evidence); text != "" || !f.Heat.FromLoop() {
		return text
	}
	return fmt.Sprintf("called from the loop at %s:%d", filepath.Base(f.Heat.Caller.File), f.Heat.Caller.Start.Line)
}

// IsNote reports whether f only accounts for a cost. A new allocation in hot code is a finding.
func (f *Finding) IsNote() bool { return f.Rule.IsNote() && f.Change == "" }

// IsAllClear reports whether f only records that a parameter does not escape.
func (f *Finding) IsAllClear() bool { return f.Rule == Parameter && f.Why == "" }

// Written returns where the text of the finding is, whatever //line directives say.
func (f *Finding) Written() Span { return cmp.Or(f.Origin, f.Span) }

func (f *Finding) frequency() string {
	sometimes := f.Heat.Branch || f.Alloc != nil && f.Alloc.Certainty != Sure
	switch {
	case f.Rule.IsBreach(), f.Rule == NotInlined, f.Rule == Parameter:
		return ""
	case f.Heat.InLoop() && sometimes:
		return "in a loop"
	case f.Heat.InLoop():
		return "on every iteration"
	case f.Heat.Level == Cold || sometimes:
		return ""
	}
	return "on every call"
}
