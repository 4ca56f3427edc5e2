// Package directive reports faults in perflint's own comments.
package directive

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/findings/directive"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/nearest"
)

//go:embed doc.md
var doc string

var (
	mistyped  = finding.Declare("directive/mistyped", "a comment that is almost a directive")
	misplaced = finding.Declare("directive/misplaced", "a directive that is attached to no code it can apply to")
	unknown   = finding.Declare("directive/unknown", "an ignore that names no check or rule that exists")
	reason    = finding.Declare("directive/reason", "an ignore without a reason")
	unused    = finding.Declare("directive/unused", "an ignore that suppresses nothing under any -hot level")
)

// New returns the analyzer. It runs after checks, whose findings tell it which ignores are unused.
func New(checks ...*analysis.Analyzer) *analysis.Analyzer {
	return check.New("directive", doc, run, checks...)
}

var homes = map[directive.Verb]string{
	directive.Ignore:  "at the end of the finding's line, or directly above its statement or function",
	directive.Hot:     "directly above a function, loop or statement",
	directive.Cold:    "directly above a function, loop or statement",
	directive.NoAlloc: "in the doc comment of a function",
}

func run(p *check.Pass) {
	var ignores []*directive.Directive
	for _, d := range p.Directives.All() {
		switch {
		case d.Verb == directive.NoLint:
		case d.Typo != "":
			record(p, d, mistyped, d.Typo+" is not a directive", fmt.Sprintf("write %s", d.Verb))
		case !d.To.IsValid():
			record(p, d, misplaced, fmt.Sprintf("%s applies to nothing here", d.Verb), "put it "+homes[d.Verb])
		case d.Verb == directive.Ignore:
			checkIgnore(p, d)
			ignores = append(ignores, d)
		case d.Verb != directive.NoAlloc:
			if winner := p.Directives.Heat(d.From); winner.Node == d.Node && winner.Verb != d.Verb {
				record(p, d, misplaced, fmt.Sprintf("%s contradicts %s on the same code", d.Verb, winner.Verb), "remove one")
			}
		}
	}
	checkUse(p, ignores)
}

func checkIgnore(p *check.Pass, d *directive.Directive) {
	if len(d.Names) == 0 {
		record(p, d, unknown, fmt.Sprintf("%s names no check", d.Verb), fmt.Sprintf("write %s CHECK[/RULE] reason", d.Verb))
		return
	}
	for _, name := range d.Names {
		if !exists(name) {
			record(p, d, unknown, fmt.Sprintf("there is no check or rule %q", name), "the nearest is "+nearestName(name))
		}
	}
	if d.Reason == "" {
		record(p, d, reason, fmt.Sprintf("%s gives no reason", d.Verb), "say why the cost is acceptable after "+d.Names[len(d.Names)-1])
	}
}

func exists(name string) bool {
	return slices.ContainsFunc(finding.Rules(), func(rule finding.Rule) bool { return rule.Matches(name) })
}

// nearestName also finds a rule that is written without its check.
func nearestName(name string) string {
	var valid []string
	for _, rule := range finding.Rules() {
		if strings.EqualFold(rule.Name(), name) {
			return string(rule)
		}
		valid = append(valid, rule.Check(), string(rule))
	}
	return nearest.Name(name, valid)
}

func record(p *check.Pass, d *directive.Directive, rule finding.Rule, what, remedy string) {
	p.Record(check.Cost{Rule: rule, Node: d.Comment, What: what, Remedy: finding.Proven(remedy, finding.AsClear), Subject: d.Comment.Text})
}
