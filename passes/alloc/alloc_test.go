package alloc_test

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/checktest"
	"github.com/perflint/perflint/passes/alloc"
	"github.com/perflint/perflint/passes/boxing"
	"github.com/perflint/perflint/passes/escape"
)

func TestAnalyzer(t *testing.T) { checktest.Run(t, alloc.Analyzer, settings.All, "alloc") }

func record(t *testing.T, check *analysis.Analyzer, packages ...string) (all []finding.Finding) {
	for _, action := range checktest.Analyze(t, []*analysis.Analyzer{check}, checktest.Testdata(t), packages...) {
		all = append(all, action.Result.([]finding.Finding)...)
	}
	return all
}

func TestData(t *testing.T) {
	const noRoom, unknown, cold = "when the slice has no room", "if the unknown code does", "on a cold path of the callee"
	own := func(name string) finding.Func { return finding.Func{Package: "allocdata", Name: name} }
	writeByte := finding.Func{Package: "strings", Name: "(*Builder).WriteByte"}
	passed, shared := finding.Buffer{Owner: finding.Passed}, finding.Buffer{Owner: finding.Shared}
	want := map[string]finding.Alloc{
		"Plain":     {Kind: finding.SliceGrowth, Certainty: finding.Sometimes, Condition: noRoom, Type: "[]byte", Buffer: passed},
		"Reused":    {Kind: finding.SliceGrowth, Certainty: finding.Sometimes, Condition: noRoom, Type: "[]byte", Reserved: true, Buffer: shared},
		"Builder":   {Kind: finding.Call, Certainty: finding.Sometimes, Condition: noRoom, Callee: writeByte, Sites: 1, Buffer: passed, Result: "string"},
		"grown":     {Kind: finding.Call, Certainty: finding.Sometimes, Condition: noRoom, Callee: writeByte, Sites: 1, Reserved: true, Buffer: passed, Result: "string"},
		"Formatted": {Kind: finding.Call, Certainty: finding.Sometimes, Condition: noRoom, Callee: finding.Func{Package: "strconv", Name: "AppendBool"}, Sites: 2, Reserved: true, Buffer: shared, Result: "[]byte"},
		"Closure":   {Kind: finding.Closure, Certainty: finding.Sure, Type: "func(int) int", Size: finding.Amount{Fixed: 16}, Stage: 1},
		"FuncValue": {Kind: finding.UnknownCall, Condition: unknown, Type: "func(string) int"},
		"Interface": {Kind: finding.UnknownCall, Condition: unknown, Callee: finding.Func{Package: "io", Name: "Writer.Write"}},
		"Imported":  {Kind: finding.Call, Certainty: finding.Sure, Callee: finding.Func{Package: "example.com/lib", Name: "Grow"}, Sites: 1, Usual: 1, Result: "[]byte"},
		"Counted":   {Kind: finding.Call, Certainty: finding.Sure, Callee: own("twice"), Sites: 2, Usual: 2},
		"Recursive": {Kind: finding.Call, Certainty: finding.Sure, Callee: own("even"), Sites: 2, Usual: 1},
		"Pooled":    {Kind: finding.Call, Certainty: finding.Sometimes, Condition: cold, Callee: own("(*pool).put"), Cold: true, Pool: finding.Puts, Odds: finding.Remote},
		"Boxed":     {Kind: finding.Call, Certainty: finding.Sure, Callee: own("(*pool).put"), Sites: 1, Usual: 1, Pool: finding.Puts},
		"Lazy":      {Kind: finding.Call, Certainty: finding.Sometimes, Condition: cold, Callee: finding.Func{Package: "sync", Name: "(*Once).Do"}, Cold: true, Odds: finding.Remote},
		"Dropped":   {Kind: finding.Call, Certainty: finding.Sometimes, Condition: cold, Callee: own("check"), Cold: true},
	}
	got, notInlined := map[string]finding.Alloc{}, map[string]string{}
	for _, f := range record(t, alloc.Analyzer, "allocdata") {
		if f.Alloc != nil {
			got[f.Func.Name] = *f.Alloc
		} else if f.Rule == finding.NotInlined && f.Func.Name == "notInlined" {
			notInlined[f.Subject] = f.Why
		}
	}
	for name, data := range want {
		if data.Grows = got[name].Grows; (data.Grows != "") != strings.Contains(data.Condition, "no room") {
			t.Errorf("%s grows %q", name, data.Grows)
		}
		data.OwnCallee = got[name].OwnCallee // the guard's tests have modules, which tell that
		if !reflect.DeepEqual(got[name], data) {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got[name], data)
		}
	}
	reasons := map[string]string{
		"once":           "a //go: directive forbids it",
		"Builder":        "the call is made by go or defer, or through a variable",
		"deferring":      "it has a defer statement",
		"large":          "its cost is 177, and the budget is 80",
		"strings.Fields": "its cost is over 160, and the budget is 80",
	}
	if !maps.Equal(notInlined, reasons) {
		t.Errorf("calls are not inlined because\n%q, want\n%q", notInlined, reasons)
	}
}

// TestCauses wants a note with the cause of each allocation that another check finds, since the gate
// would otherwise show both.
func TestCauses(t *testing.T) {
	notes := record(t, alloc.Analyzer, "boxing", "escape")
	others := slices.Concat(record(t, boxing.Analyzer, "boxing"), record(t, escape.Analyzer, "escape"))
	if len(others) < 50 {
		t.Fatalf("only %d findings to compare", len(others))
	}
	for _, f := range others {
		if !slices.ContainsFunc(notes, func(note finding.Finding) bool { return note.Alloc != nil && note.Cause == f.Cause }) {
			t.Errorf("%s: no note for %s", f.Span, f.Message())
		}
	}
}
