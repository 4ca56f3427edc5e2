package analyzers_test

import (
	"go/token"
	"slices"
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/analyzers"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/gate"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/testing/checktest"
)

// TestWorth checks what all checks together show by default.
func TestWorth(t *testing.T) {
	checktest.Run(t, &analysis.Analyzer{
		Name: "shown", Doc: "report what the gate admits", Requires: append(slices.Clip(analyzers.All), settings.Analyzer),
		Run: func(pass *analysis.Pass) (any, error) {
			g, err := gate.For(pass.ResultOf[settings.Analyzer].(*settings.Settings))
			if err != nil {
				return nil, err
			}
			var all []finding.Finding
			for _, check := range analyzers.All {
				all = append(all, pass.ResultOf[check].([]finding.Finding)...)
			}
			for _, f := range g.Select(all) {
				pass.Report(analysis.Diagnostic{Pos: lineStart(pass, f.Span), Message: f.Message()})
			}
			return nil, nil
		},
	}, settings.Auto, "worth/...")
}

func lineStart(pass *analysis.Pass, span finding.Span) token.Pos {
	for _, file := range pass.Files {
		if lines := pass.Fset.File(file.Package); lines.Name() == span.File {
			return lines.LineStart(span.Start.Line)
		}
	}
	return token.NoPos
}
