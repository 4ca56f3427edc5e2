package analyzers_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/testing/checktest"
)

// rulesFor lists, for each label, the rules that report that cost itself and then those that may stand for it.
var rulesFor = map[string][]string{
	"closure":  {"escape/closure", "escape/call"},
	"heapvar":  {"escape/variable", "escape/call"},
	"boxing":   {"boxing", "escape/call", "format"},
	"dispatch": {"dispatch"},
}

// TestTruth checks loops whose "// truth:" labels were proven by counting allocations and by reading
// the assembly: each cost is found, and none is claimed for a loop that does not pay it.
func TestTruth(t *testing.T) {
	actions := checktest.Analyze(t, analyzers.All, checktest.Testdata(t), "example.com/truth/...")
	found, labels := map[string][]finding.Finding{}, map[string]string{}
	for _, action := range actions {
		for _, f := range action.Result.([]finding.Finding) {
			at := fmt.Sprint(f.Span.File, ":", f.Span.Start.Line)
			found[at] = append(found[at], f)
		}
		for _, file := range action.Package.Syntax {
			for _, comment := range file.Comments {
				if label, ok := strings.CutPrefix(comment.List[0].Text, "// truth: "); ok {
					position := action.Package.Fset.Position(comment.Pos())
					labels[fmt.Sprint(position.Filename, ":", position.Line)] = label
				}
			}
		}
	}
	if len(labels) < 100 {
		t.Fatalf("only %d labels", len(labels))
	}
	for at, label := range labels {
		kind, absent := strings.CutPrefix(label, "no-")
		if absent && slices.ContainsFunc(found[at], func(f finding.Finding) bool { return f.Heat.InLoop() && f.Rule.Matches(rulesFor[kind][0]) }) {
			t.Errorf("%s: false finding of %s", at, kind)
		}
		if !absent && !slices.ContainsFunc(found[at], func(f finding.Finding) bool { return slices.ContainsFunc(rulesFor[kind], f.Rule.Matches) }) {
			t.Errorf("%s: missed %s", at, kind)
		}
	}
}
