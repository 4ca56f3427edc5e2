package heat

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"math"
	"path/filepath"

	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/directive"
	"github.com/perflint/perflint/internal/findings/finding"
)

// How many calls and branches heat passes before it is used up, by its source.
const (
	reachOfPromise = 6 // a benchmark, a directive or a setting: someone knows that the code matters
	reachOfLoop    = 4
	reachOfService = 2 // a loop that waits for events, or that is part of setting up
)

// How many calls and branches away a source still vouches for code.
const (
	trustInPromise   = math.MaxInt // as far as its heat reaches
	trustInBenchmark = 2           // what the function that it measures always does
)

// maxDepth keeps recursion from counting loops without end.
const maxDepth = 8

// A rate is the heat of some code, with what is needed to pass it on.
type rate struct {
	level  finding.Level
	reach  int  // calls and branches that the heat can still pass
	firm   bool // branches leave the code itself hot, as they do inside a loop
	trust  int  // calls and branches until no one vouches for the code
	seldom bool // it is warm, but only chores run it
	inLoop bool
	depth  int
	source source
}

// A source is where heat comes from. It needs no words while it is a loop on the screen.
type source struct {
	what string    // "called from the loop"
	pos  token.Pos // of what, if it helps to find it
	via  string    // the nearest caller, if the source does not call the code itself
}

func (r rate) reason(fset *token.FileSet) string {
	text := r.source.what
	if text == "" {
		return ""
	}
	if r.source.pos.IsValid() {
		at := fset.Position(r.source.pos)
		text += fmt.Sprintf(" at %s:%d", filepath.Base(at.Filename), at.Line)
	}
	if r.source.via != "" {
		text += " through " + r.source.via
	}
	return text
}

func (r rate) exceeds(other rate) bool {
	if r.level == other.level && r.seldom != other.seldom {
		return other.seldom
	}
	return cmp.Or(cmp.Compare(r.level, other.level), cmp.Compare(r.reach, other.reach), cmp.Compare(r.trust, other.trust), cmp.Compare(r.depth, other.depth)) > 0
}

// after returns the rate of code that is some calls or branches further on.
func (r rate) after(steps int) rate {
	if r.reach = max(0, r.reach-steps); r.trust != trustInPromise {
		r.trust = max(0, r.trust-steps)
	}
	if r.level == finding.Hot && r.reach == 0 && !r.firm {
		return rate{level: finding.Warm, inLoop: r.inLoop, depth: r.depth}
	}
	return r
}

// repeated returns the rate of code that a loop in r repeats. A loop in cold code is cold.
func (r rate) repeated(reach int, from source) rate {
	if r.level == finding.Cold {
		return rate{}
	}
	if r.level == finding.Hot {
		reach++
	}
	return rate{level: finding.Hot, reach: max(reach, r.reach), firm: true, trust: r.trust, depth: min(r.depth+1, maxDepth), source: from}
}

// promised returns r as someone has declared it: hot.
func (r rate) promised(from source) rate {
	if r.level != finding.Hot || r.source.what != "" {
		r.source = from
	}
	r.level, r.reach, r.firm, r.trust, r.seldom = finding.Hot, reachOfPromise, true, trustInPromise, false
	return r
}

// rateAt returns the rate of the code at pos, given the rates of the bodies so far.
func (m *Map) rateAt(pos token.Pos) rate {
	place := m.paths.At(pos)
	var r rate
	switch within := place.Within.(type) {
	case nil:
		r = m.bodies[m.paths.Decl(pos)].rate
	case *ast.FuncLit:
		r = m.bodies[within].rate
	default:
		r = m.turnRate(within)
	}
	mark := m.directives.Heat(pos)
	switch {
	case mark != nil && mark.Verb == directive.Cold:
		return rate{inLoop: r.inLoop, depth: r.depth}
	case mark != nil && (!place.Cold || m.paths.At(mark.From).Cold):
		// The failure paths inside marked code stay cold, unless the mark is on one.
		r = r.promised(source{what: "marked " + directive.Hot.String()})
	case place.Cold:
		return rate{inLoop: r.inLoop && m.paths.At(place.Within.Pos()).Cold, depth: r.depth}
	}
	if !place.Unconditional() {
		return r.after(1)
	}
	return r
}

// turnRate returns the rate of each turn of loop.
func (m *Map) turnRate(loop ast.Node) rate {
	r, owner := m.rateAt(loop.Pos()), m.bodies[m.paths.Decl(loop.Pos())]
	here := source{pos: loop.Pos()}
	switch count, _ := m.paths.Iterations(loop); {
	case owner.test && m.isBenchmarkLoop(loop):
		r = rate{depth: 1}.promised(source{what: "called from the benchmark", pos: loop.Pos()})
		r.trust = trustInBenchmark
	case count.Constant && count.N <= 8, r.seldom:
	case m.work[stretch{within: loop}] >= heavy:
		r = r.repeated(0, here)
		r.reach = 0 // only its own large costs show
	case owner.setsUp:
		r = r.repeated(reachOfService, here)
	default:
		r = r.repeated(reachOfLoop, here)
	}
	r.inLoop = true
	return r
}

// isBenchmarkLoop reports whether b.N, b.Loop or pb.Next drives loop.
func (m *Map) isBenchmarkLoop(loop ast.Node) bool {
	var driver ast.Expr
	switch loop := loop.(type) {
	case *ast.ForStmt:
		driver = loop.Cond
	case *ast.RangeStmt:
		driver = loop.X
	}
	if driver == nil {
		return false
	}
	for n := range ast.Preorder(driver) {
		if id, ok := n.(*ast.Ident); ok && (id.Name == "N" || id.Name == "Loop" || id.Name == "Next") {
			if is.From("testing", m.pass.TypesInfo.Uses[id]) {
				return true
			}
		}
	}
	return false
}
