package driver

import (
	"context"
	"fmt"
	"reflect"
	"runtime/debug"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/checking/check"
	"github.com/perflint/perflint/internal/code/survey"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/settings"
)

// A suite is a set of checks with what they require.
type suite struct {
	checks    []*analysis.Analyzer
	names     []string                            // of checks
	withFacts []*analysis.Analyzer                // these run on dependencies too
	surveyed  bool                                // they learn of other function bodies only as package survey allows
	lazy      bool                                // they can export each fact on demand
	exporters map[reflect.Type]*analysis.Analyzer // by the type of their facts
	salt      Hash                                // of the binary and the analyzers with facts
}

func newSuite(checks []*analysis.Analyzer) *suite {
	s := &suite{checks: checks, lazy: true, exporters: map[reflect.Type]*analysis.Analyzer{}}
	salt := []string{BinaryID()}
	seen := map[*analysis.Analyzer]bool{}
	var visit func(*analysis.Analyzer)
	visit = func(a *analysis.Analyzer) {
		if seen[a] {
			return
		}
		seen[a] = true
		for _, required := range a.Requires {
			visit(required)
		}
		if len(a.FactTypes) > 0 {
			s.withFacts, salt = append(s.withFacts, a), append(salt, a.Name)
		}
		for _, fact := range a.FactTypes {
			s.exporters[reflect.TypeOf(fact)] = a
			s.lazy = s.lazy && a.ResultType != nil && a.ResultType.Implements(reflect.TypeFor[survey.Exporter]())
		}
	}
	for _, a := range checks {
		s.names = append(s.names, a.Name)
		visit(a)
	}
	s.surveyed = seen[survey.Analyzer]
	s.salt = keyOf(salt)
	return s
}

// runAll returns the results of the analyzers that succeed, and records the errors of the others.
func (u *unit) runAll(ctx context.Context, analyzers []*analysis.Analyzer) (results []any, ok bool) {
	for _, o := range u.runEach(ctx, analyzers) {
		if o.err != nil {
			u.fail(o.err)
		} else {
			results = append(results, o.value)
		}
	}
	return results, len(results) == len(analyzers)
}

// runEach starts all analyzers at once, because they spend much time waiting for the same indexes.
func (u *unit) runEach(ctx context.Context, analyzers []*analysis.Analyzer) []outcome[any] {
	return atOnce(analyzers, func(a *analysis.Analyzer) outcome[any] { return u.run(ctx, a) })
}

// runChecks returns the sorted findings of all checks.
func (u *unit) runChecks(ctx context.Context) []finding.Finding {
	results, _ := u.runAll(ctx, u.suite.checks)
	var findings []finding.Finding
	for _, result := range results {
		findings = append(findings, result.(*check.Record).Findings...)
	}
	slices.SortStableFunc(findings, finding.Compare)
	return findings
}

// run runs a once, after what it requires.
func (u *unit) run(ctx context.Context, a *analysis.Analyzer) outcome[any] {
	return u.results.get(a, func() outcome[any] {
		pass := u.base
		if a == settings.Analyzer { // whose own Run knows nothing of the request
			s, err := u.settings.For(settings.PackageDir(&pass))
			if err != nil {
				return outcome[any]{err: err}
			}
			return outcome[any]{value: s.With(u.extras)}
		}
		if a == survey.Analyzer {
			return outcome[any]{value: u.survey}
		}
		pass.Analyzer, pass.ResultOf = a, map[*analysis.Analyzer]any{}
		for i, o := range u.runEach(ctx, a.Requires) {
			if o.err != nil {
				return o
			}
			pass.ResultOf[a.Requires[i]] = o.value
		}
		if err := ctx.Err(); err != nil {
			return outcome[any]{err: err}
		}
		u.connectFacts(&pass)
		var result any
		err := guarded(func() (err error) {
			result, err = a.Run(&pass)
			return err
		})
		if err != nil {
			err = fmt.Errorf("%s: analysing %s: %w", a.Name, pass.Pkg.Path(), err)
		}
		return outcome[any]{result, err}
	})
}

// guarded keeps a fault in one analyzer from taking down the other packages, or an editor.
func guarded(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
		}
	}()
	return work()
}
