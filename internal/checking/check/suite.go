package check

import (
	"reflect"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/findings/settings"
)

// A Suite is checks whose findings the gate sees together, so that of several findings on one cause
// every host reports the same one.
//
//	Recorders -> Gate -> Analyzers
type Suite struct {
	Recorders []*analysis.Analyzer // one for each check; the result is a *Record
	Gate      *analysis.Analyzer   // the result is a *Selection
	Analyzers []*analysis.Analyzer // one for each check, which reports; the result is all its findings
}

// A Selection is the gate's verdict on every finding of a package, sorted by finding.Compare.
type Selection struct {
	Verdicts    []gate.Verdict
	Diagnostics []analysis.Diagnostic // of each verdict; only those that are shown have a message
}

// NewSuite joins analyzers that New has returned.
func NewSuite(checks ...*analysis.Analyzer) *Suite { return newSuite(recordersOf(checks)) }

func newSuite(recorders []*analysis.Analyzer) *Suite {
	s := &Suite{Recorders: recorders}
	s.Gate = &analysis.Analyzer{
		Name:       "gate",
		Doc:        "choose the findings to show",
		Requires:   append(slices.Clip(recorders), settings.Analyzer),
		ResultType: reflect.TypeFor[*Selection](),
		Run:        s.judge,
	}
	for _, recorder := range recorders {
		s.Analyzers = append(s.Analyzers, s.reporter(recorder))
	}
	return s
}

func (s *Suite) judge(pass *analysis.Pass) (any, error) {
	g, err := gate.For(pass.ResultOf[settings.Analyzer].(*settings.Settings))
	if err != nil {
		return nil, err
	}
	type entry struct {
		*finding.Finding
		diagnostic *analysis.Diagnostic
	}
	var entries []entry
	for _, recorder := range s.Recorders {
		record := pass.ResultOf[recorder].(*Record)
		for i := range record.Findings {
			entries = append(entries, entry{&record.Findings[i], &record.diagnostics[i]})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return finding.Compare(*a.Finding, *b.Finding) })
	all, diagnostics := make([]finding.Finding, len(entries)), make([]analysis.Diagnostic, len(entries))
	for i, e := range entries {
		all[i], diagnostics[i] = *e.Finding, *e.diagnostic
	}
	verdicts := g.Judge(all)
	for i := range verdicts {
		if verdicts[i].Hidden == gate.Shown {
			diagnostics[i].Message = verdicts[i].Message()
		}
		if verdicts[i].Fix == nil {
			diagnostics[i].SuggestedFixes = nil
		} else if room := verdicts[i].Room; room != nil {
			diagnostics[i].SuggestedFixes = completed(diagnostics[i].SuggestedFixes, room)
		}
	}
	return &Selection{verdicts, diagnostics}, nil
}

// completed returns fixes with the capacity that the gate has chosen.
func completed(fixes []analysis.SuggestedFix, room *finding.Room) (result []analysis.SuggestedFix) {
	for _, fix := range fixes {
		fix.TextEdits = slices.Clone(fix.TextEdits)
		for i, e := range fix.TextEdits {
			fix.TextEdits[i].NewText = []byte(room.Complete(string(e.NewText)))
		}
		result = append(result, fix)
	}
	return result
}

// reporter returns the analyzer that reports the shown findings of recorder, which it requires first.
func (s *Suite) reporter(recorder *analysis.Analyzer) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: recorder.Name, Doc: recorder.Doc, URL: recorder.URL,
		Requires:   []*analysis.Analyzer{recorder, s.Gate},
		ResultType: reflect.TypeFor[[]finding.Finding](),
		Run: func(pass *analysis.Pass) (any, error) {
			selection := pass.ResultOf[s.Gate].(*Selection)
			for i := range selection.Verdicts {
				if v := &selection.Verdicts[i]; v.Hidden == gate.Shown && v.Rule.Check() == recorder.Name {
					pass.Report(selection.Diagnostics[i])
				}
			}
			return pass.ResultOf[recorder].(*Record).Findings, nil
		},
	}
}

func recordersOf(checks []*analysis.Analyzer) []*analysis.Analyzer {
	recorders := make([]*analysis.Analyzer, len(checks))
	for i, check := range checks {
		recorders[i] = check.Requires[0]
	}
	return recorders
}
