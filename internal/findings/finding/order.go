package finding

import (
	"cmp"
	"math"
)

// Compare orders findings by position, then by rule.
func Compare(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(a.Span.File, b.Span.File),
		cmp.Compare(a.Span.Start.Line, b.Span.Start.Line),
		cmp.Compare(a.Span.Start.Column, b.Span.Start.Column),
		cmp.Compare(a.Rule, b.Rule),
		cmp.Compare(a.What, b.What),
		cmp.Compare(a.Origin.File, b.Origin.File),
		cmp.Compare(a.Origin.Start.Line, b.Origin.Start.Line),
	)
}

// ByImportance puts cold code last, and orders the rest by measured share, evidence and estimate.
func ByImportance(a, b *Finding) int {
	order := cmp.Or(
		cmp.Compare(min(b.Heat.Level, Warm), min(a.Heat.Level, Warm)),
		cmp.Compare(b.Measure.Own(), a.Measure.Own()),
		cmp.Compare(b.Heat.Level, a.Heat.Level),
		cmp.Compare(b.Estimate(), a.Estimate()),
	)
	if order == 0 {
		return Compare(*a, *b)
	}
	return order
}

// Estimate weighs a finding without a profile: its price times a guess at how often it is paid.
// Each loop is taken to run ten times, and deep nests count no more than three loops.
func (f *Finding) Estimate() float64 {
	loops := min(f.Heat.Depth, 3)
	if f.Heat.FromLoop() {
		loops = 1
	}
	return max(f.Price.Nanos, 1) * math.Pow10(loops)
}
