package profile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
)

// work is a set of kinds of work that a line can cause.
type work uint16

const (
	executing     work = 1 << iota // the line's own instructions
	allocating                     // new, make, literals, variables and closures
	boxing                         // convT and its variants
	growing                        // growslice
	mapping                        // map assignment, growth included
	concatenating                  // + on strings
	converting                     // between strings, bytes and runes
	copying                        // memmove and its variants

	// The following kinds happen in a function that the line calls.
	inInlined      // allocation in a callee that was inlined
	inCallee       // allocation in the body of a callee that was not
	inLibrary      // anything in the standard library, short of calls back out of it
	entering       // a callee's first line, where an indirect call lands
	below          // allocation at any depth of a callee
	outsideModules // allocation at any depth of a library; only an ownership can tell

	// A heap profile hides the runtime's frames, so it cannot tell these apart.
	anyAllocation = allocating | boxing | growing | mapping | concatenating | converting
)

// runtimeWork classifies the runtime's entry points by prefix. The first match decides.
var runtimeWork = []struct {
	work     work
	prefixes []string
}{
	{executing, []string{"asyncPreempt"}}, // a signal's frame, on top of whatever ran
	{allocating, []string{"newobject", "newarray", "malloc", "makeslice", "makechan"}},
	{boxing, []string{"convT"}},
	{growing, []string{"growslice", "moveSlice"}},
	{mapping, []string{"mapassign", "makemap"}},
	{concatenating, []string{"concat"}},
	{converting, []string{"slicebytetostring", "slicerunetostring", "stringtoslice", "intstring"}},
	{copying, []string{"memmove", "typedmemmove", "duffcopy", "wbMove"}},
}

// workOf says which work a check's remedy saves, or a rule's where that differs. Other work on the
// same line is not the finding's doing.
var workOf = map[string]work{
	"escape":         allocating,
	"escape/closure": allocating | inInlined, // an inlined callee may create it
	"escape/call":    inCallee | inInlined,
	"boxing":         boxing | allocating, // large values are boxed with a plain allocation
	"format/write":   boxing | allocating | concatenating | converting | inLibrary,
	"format":         boxing | allocating | converting | inLibrary,
	"format/concat":  concatenating,
	"prealloc":       growing | mapping,
	"convert":        converting,
	"hoist/table":    allocating | mapping | copying | executing,
	"calls":          allocating | boxing | inLibrary,
	"tune":           anyAllocation | inLibrary,
	"tune/chunk":     allocating | converting,
	"tune/box":       boxing | allocating,
	"tune/closure":   allocating,
	"tune/growth":    growing,
	"tune/regrown":   growing | mapping | outsideModules,
	"tune/result":    anyAllocation | inInlined | outsideModules,
	"layout":         allocating | growing,
	"copies":         executing | copying,
	"dispatch":       executing | entering,
}

// anyCause is the work of a rule that workOf does not list.
const anyCause = anyAllocation | inInlined | inCallee | inLibrary | below

// through gives, for a rule that names no callee, the library code whose allocations it saves: by
// package and start of the function's name.
var through = map[finding.Rule][]symbol{
	"prealloc/builder": buffers,
	"prealloc/buffer":  buffers,
	"calls/header":     {{pkg: "net/textproto", name: "canonicalMIMEHeaderKey"}},
}

var buffers = []symbol{{pkg: "strings", name: "(*Builder)."}, {pkg: "bytes", name: "(*Buffer)."}}

// sizedText is how a library makes a string of its own, such as one that is then written to a buffer.
var sizedText = []symbol{{pkg: "strings", name: "(*Builder).Grow"}}

func (t *trace) passes(through []symbol) bool {
	return slices.ContainsFunc(t.stack, func(l *line) bool {
		return slices.ContainsFunc(through, func(s symbol) bool { return l.fn.pkg == s.pkg && strings.HasPrefix(l.fn.name, s.name) })
	})
}

// workOfKind says which work a note stands for. A call of the modules' own code has no share,
// because the lines of the callee have their own notes.
var workOfKind = [...]work{
	finding.Object: allocating, finding.Variable: allocating, finding.Slice: allocating, finding.Channel: allocating,
	finding.Closure: allocating, finding.Goroutine: allocating, finding.Defer: allocating,
	finding.Map: allocating | mapping, finding.Box: boxing | allocating, finding.Conversion: converting,
	finding.Concatenation: concatenating, finding.SliceGrowth: growing, finding.MapGrowth: mapping,
	finding.Call: outsideModules, finding.UnknownCall: outsideModules,
}

func workSavedBy(f *finding.Finding) work {
	switch {
	case f.Alloc != nil && isRuntime(f.Alloc.Callee.Package):
		return anyAllocation // its frames are hidden
	case f.Alloc != nil:
		return workOfKind[f.Alloc.Kind]
	case f.Rule.IsNote():
		return 0
	case through[f.Rule] != nil:
		return outsideModules
	}
	saves := cmp.Or(workOf[string(f.Rule)], workOf[f.Rule.Check()], anyCause)
	if saves&inLibrary != 0 {
		saves |= outsideModules
	}
	return saves
}
