package format

import (
	"fmt"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/checking/rewrite"
	"github.com/perflint/perflint/internal/code/is"
	"github.com/perflint/perflint/internal/findings/finding"
)

// A draft is a rewrite under way. It becomes a fix only if it needs no condition.
type draft struct {
	*checker
	rule      finding.Rule
	fix       *rewrite.Fix
	code      []string // the new statements or expression; none if there is no way
	summary   string   // stands for code in a message that it would not fit
	clarity   finding.Clarity
	sprawling bool
}

func (k *checker) draft(rule finding.Rule, at inspector.Cursor, title, summary string) *draft {
	return &draft{checker: k, rule: rule, fix: k.src.Fix(at, title), summary: summary, clarity: finding.AsClear}
}

// unless notes a case in which the rewrite behaves differently or costs more.
func (d *draft) unless(format string, args ...any) { d.fix.Unless(fmt.Sprintf(format, args...)) }

// sprawls notes that the new code is several times as long, which only a loop or evidence justifies.
func (d *draft) sprawls() {
	d.sprawling = true
	d.reads(finding.Longer)
}

// reads notes that the new code reads no better than clarity says.
func (d *draft) reads(clarity finding.Clarity) {
	if d.clarity != finding.Obscure && clarity != finding.AsClear {
		d.clarity = clarity
	}
}

// record notes cost with the draft as its remedy.
func (d *draft) record(cost check.Cost) {
	cost.Rule = d.rule
	advice := "use " + d.summary
	if len(d.code) == 1 {
		advice = rewrite.Advice(d.code[0], d.summary)
	}
	remedy, fix := d.fix.Offer(advice, d.clarity)
	if isPossible := fix != nil || !remedy.Proven && d.code != nil; isPossible {
		remedy.Clarity = d.clarity
		cost.Remedy, cost.Fix = remedy, fix
	}
	d.Record(cost)
}

// expand fills in a template with the operand of p, and with text for its dst or w.
func (d *draft) expand(t *rewrite.Template, p piece, text string) string {
	d.reads(p.clarity)
	if p.repeats && p.variable == "" && !d.Effects.CanRepeat(p.operand) {
		d.unless("%s must be evaluated only once", p)
	}
	if p.missesSign {
		d.unless("%s is negative", p)
	}
	if p.pads != noPadding {
		d.fix.Require(p.since)
	}
	return d.fix.Expand(t, rewrite.Holes{"x": {Expr: p.operand, Text: p.variable}, "dst": {Text: text}, "w": {Text: text}})
}

// appended spells the call that appends p to slice.
func (d *draft) appended(slice string, p piece) string {
	if char, ok := p.char(); ok {
		return d.fix.Builtin("append") + "(" + slice + ", " + char + ")"
	}
	if p.isText() {
		return d.fix.Builtin("append") + "(" + slice + ", " + p.literal() + "...)"
	}
	if p.conversion == quoted {
		d.unless("%s is long", p) // Quote copies it twice
	}
	if d.cannotSlice(p) {
		d.fix.Refuse()
	}
	d.fix.Require(p.since)
	return d.expand(p.conversion.appended, p, slice)
}

// cannotSlice reports whether p is an array whose address cannot be taken, or only at a cost.
func (k *checker) cannotSlice(p piece) bool {
	return p.scratch > 0 && is.Array(k.TypesInfo.Types[p.operand].Type) && p.variable == "" && !k.Effects.CanAddress(p.operand)
}

// onStack spells the text of p as a slice that is not on the heap.
func (d *draft) onStack(p piece) string {
	d.sprawls()
	return d.appended(d.scratch(p.scratch), p)
}

func (d *draft) scratch(size int) string {
	d.fix.TakesStack(int64(size))
	return fmt.Sprintf("%s([]%s, 0, %d)", d.fix.Builtin("make"), d.fix.Builtin("byte"), size)
}

// asString spells the text of p as a string of its own.
func (d *draft) asString(p piece) string {
	if p.isText() {
		return p.literal()
	}
	if p.scratch == 0 && p.written == nil {
		d.unless("%s is long", p) // its text is built twice, where fmt has a pooled buffer
	}
	return d.expand(p.conversion.text, p, "")
}
