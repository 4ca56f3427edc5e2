package profile

import (
	"cmp"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/finding"
)

const (
	// dominant is the share from which a guard for one callee nearly always succeeds.
	dominant = 0.9
	// enoughSamples is the least that tells a call with one target from one with many.
	enoughSamples = 5
)

// Targets describes the methods that an indirect call reached. Shares are of CPU time, because a
// profile does not count calls.
type Targets struct {
	Count int    // 0 if the profiles do not say
	Top   string // "shape.(*Circle).Area"
	Share float64

	private bool // the caller cannot name the type of Top
}

// Targets returns what the call of a dispatch finding reached.
func (s *Set) Targets(f *finding.Finding) Targets {
	times := map[symbol]float64{}
	for l := range s.lines(regionOf(f)) {
		for method, time := range l.methods {
			if mentions(f, method) {
				times[method.symbol] += time
			}
		}
	}
	if len(times) == 0 {
		return Targets{}
	}
	top := slices.MinFunc(slices.Collect(maps.Keys(times)), func(a, b symbol) int {
		return cmp.Or(cmp.Compare(times[b], times[a]), cmp.Compare(a.name, b.name), cmp.Compare(a.pkg, b.pkg))
	})
	count, total := 0, 0.0
	for callee, time := range times {
		if key(callee.name) == key(top.name) {
			count, total = count+1, total+time
		}
	}
	if total < enoughSamples*s.tick {
		return Targets{}
	}
	isForeign := top.pkg != f.Func.Package && top.pkg != "main"
	return Targets{count, top.relativeTo(f.Func.Package), times[top] / total, isForeign && !token.IsExported(strings.TrimLeft(top.name, "(*"))}
}

// Single reports whether the call as good as always has one target.
func (t Targets) Single() bool { return t.Share >= dominant }

// Advice words the remedy for the call. With pgo, the build already has a profile that says so.
func (t Targets) Advice(pgo bool) string {
	seen := fmt.Sprintf("%s takes %s of the call's time", t.Top, percent(t.Share))
	switch {
	case !t.Single():
		return fmt.Sprintf("it has many targets (%d seen; %s), so a guarded direct call gains little: group the values by type, or add a method that takes a batch", t.Count, seen)
	case pgo:
		return fmt.Sprintf("it has one target (%s), which a build with default.pgo already handles", seen)
	case t.private:
		return fmt.Sprintf("it has one target (%s): build with this profile as default.pgo", seen)
	}
	return fmt.Sprintf("it has one target (%s): guard a direct call with a type assertion, or build with this profile as default.pgo", seen)
}
