package profile

import (
	"cmp"
	"hash/maphash"
	"slices"
	"strings"
	"sync"

	pprof "github.com/google/pprof/profile"
)

// A function holds what one profile charges to the lines of one function.
type function struct {
	symbol
	file     string // as the build saw it, with forward slashes
	instance string // the type arguments, as the compiler shapes them: "[int]"
	start    int    // first line, or 0 if the profile does not say
	std      bool
	runtime  bool
	does     work // if it is an entry point of the runtime

	lines   map[int]*line
	callers []*line // in CPU samples
}

// A line holds the charges of one source line.
type line struct {
	fn      *function
	number  int
	charges map[cause][]*trace
	methods map[*function]float64 // the CPU time below each method that it calls
}

// A cause is work, and the function that the line called to have it done, if any.
type cause struct {
	work   work
	callee *function
	site   *line // in the callee, for an allocation there
}

func (l *line) charge(c cause, t *trace) {
	if l.charges == nil {
		l.charges = map[cause][]*trace{}
	}
	l.charges[c] = append(l.charges[c], t)
}

// A frame is one step of a stack.
type frame struct {
	*line
	inlined bool // into the next frame
}

// A trace is a sample.
type trace struct {
	id        uint64  // a hash
	stack     []*line // innermost first
	benchmark Benchmark
	values    values
	size      int64 // of its objects, if the profile says
}

// A call is an edge of the call graph.
type call struct {
	from *line
	to   *function
}

// charge distributes the samples of p over the lines that caused them.
func charge(name string, p *pprof.Profile, c columns) *file {
	f := &file{name: name, total: tally{}, funcs: map[string][]*function{}}
	f.inclusive = sync.OnceValue(f.sumInclusive)
	switch {
	case c[CPUTime] < 0:
		f.metric = Objects
	case p.SampleType[c[CPUTime]].Type == "samples":
		f.tick = 1
	default:
		f.tick = float64(p.Period)
	}
	frames, calls := f.index(p), map[call]float64{}
	var stack []frame
	for _, sample := range p.Sample {
		v := c.values(sample)
		if v == (values{}) {
			continue
		}
		stack = stack[:0]
		for _, location := range sample.Location {
			stack = append(stack, frames[location]...)
		}
		t := &trace{benchmark: benchmarkOf(sample), values: v, size: objectSize(sample)}
		f.record(t, stack)
		chargeStack(stack, t)
		for i := 1; i < len(stack) && v[CPUTime] > 0; i++ {
			calls[call{stack[i].line, stack[i-1].fn}] += v[CPUTime]
		}
	}
	for c, time := range calls {
		c.to.callers = append(c.to.callers, c.from)
		if !c.to.isMethod() {
			continue
		}
		if c.from.methods == nil {
			c.from.methods = map[*function]float64{}
		}
		c.from.methods[c.to] = time
	}
	return f
}

var seed = maphash.MakeSeed()

// record adds a sample to the file's totals.
func (f *file) record(t *trace, stack []frame) {
	t.id = maphash.Comparable(seed, t)
	t.stack = make([]*line, len(stack))
	for i, frame := range stack {
		t.stack[i] = frame.line
	}
	f.total.add(t.benchmark, t.values)
	f.traces = append(f.traces, t)
	if t.values[CPUTime] < f.tick { // the profile has been scaled
		f.tick = 0
	}
}

func objectSize(s *pprof.Sample) int64 {
	if sizes := s.NumLabel["bytes"]; len(sizes) == 1 {
		return sizes[0]
	}
	return 0
}

// index creates the functions of p and returns each location's frames, innermost first.
func (f *file) index(p *pprof.Profile) map[*pprof.Location][]frame {
	funcs := make(map[*pprof.Function]*function, len(p.Function))
	for _, from := range p.Function {
		fn := newFunction(from)
		funcs[from] = fn
		f.funcs[key(fn.name)] = append(f.funcs[key(fn.name)], fn)
	}
	frames := make(map[*pprof.Location][]frame, len(p.Location))
	for _, location := range p.Location {
		for i, at := range location.Line {
			fn, number := funcs[at.Function], int(at.Line)
			if fn.lines[number] == nil {
				fn.lines[number] = &line{fn: fn, number: number}
			}
			frames[location] = append(frames[location], frame{fn.lines[number], i+1 < len(location.Line)})
		}
	}
	return frames
}

func newFunction(from *pprof.Function) *function {
	s := parseSymbol(from.Name)
	fn := &function{
		symbol: s, instance: typeArguments(from.Name), file: strings.ReplaceAll(from.Filename, `\`, "/"), start: int(from.StartLine),
		std: isStd(s.pkg), lines: map[int]*line{},
		runtime: isRuntime(s.pkg) || s.name == "", // assembly bodies such as aeshashbody have no package
	}
	if s.pkg == "runtime" {
		for _, r := range runtimeWork {
			if slices.ContainsFunc(r.prefixes, func(p string) bool { return strings.HasPrefix(s.name, p) }) {
				fn.does = cmp.Or(fn.does, r.work)
			}
		}
	}
	return fn
}

// chargeStack charges one sample, whose innermost frame comes first.
func chargeStack(stack []frame, t *trace) {
	own := executing
	for len(stack) > 0 && stack[0].fn.runtime {
		// The outermost of the runtime's frames is the one that compiled code called.
		own = stack[0].fn.does
		stack = stack[1:]
	}
	if len(stack) == 0 {
		return
	}
	if t.values[CPUTime] == 0 {
		own = anyAllocation
	}
	if own != 0 {
		stack[0].charge(cause{work: own}, t)
	}
	chargeCallers(stack, own, t)
	for i := 1; i < len(stack) && own == anyAllocation; i++ {
		stack[i].charge(cause{work: below, callee: stack[i-1].fn}, t)
	}
}

// chargeCallers charges the callers that are near enough to a stack's innermost frame, which did
// own, to be its cause.
func chargeCallers(stack []frame, own work, t *trace) {
	calls := 0                      // so far, inlined ones aside
	library := make([]string, 0, 8) // the packages so far, while all are in the standard library
	allStd := true
	for i := 1; i < len(stack) && (calls == 0 || allStd); i++ {
		caller, callee := stack[i], stack[i-1]
		if !callee.inlined {
			calls++
		}
		if allStd = allStd && (callee.fn.std || callee.fn.runtime); allStd && !slices.Contains(library, callee.fn.pkg) {
			library = append(library, callee.fn.pkg)
		}
		var w work
		var site *line
		if own&anyAllocation != 0 && calls == 0 {
			w |= inInlined
		}
		if own&anyAllocation != 0 && calls == 1 && !callee.inlined {
			w |= inCallee
		}
		if w != 0 {
			site = stack[0].line
		}
		if allStd && !slices.Contains(library, caller.fn.pkg) {
			w |= inLibrary
		}
		if i == 1 && own == executing && callee.number == callee.fn.start {
			w |= entering
		}
		if w != 0 {
			caller.charge(cause{work: w, callee: callee.fn, site: site}, t)
		}
	}
}

func (s symbol) isMethod() bool { return s.literal == "" && strings.Contains(s.name, ".") }
