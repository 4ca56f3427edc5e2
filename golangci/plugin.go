// Package golangci registers perflint as a module plugin of golangci-lint v2.
// See docs/golangci-lint.md.
package golangci

import (
	"fmt"
	"go/build"
	"strings"

	"github.com/golangci/plugin-module-register/register"
	"golang.org/x/tools/go/analysis"

	"github.com/perflint/perflint/internal/findings/settings"
)

func init() { register.Plugin("perflint", newPlugin) }

type plugin struct{}

// newPlugin takes the plugin's settings in golangci-lint's configuration, which has the keys of
// perflint.toml and wins over it.
func newPlugin(configuration any) (register.LinterPlugin, error) {
	values, ok := configuration.(map[string]any)
	if !ok && configuration != nil {
		return nil, fmt.Errorf("settings: want the keys of %s, not %v", settings.FileName, configuration)
	}
	if err := settings.Hosted.Override(values); err != nil {
		return nil, fmt.Errorf("settings: %w", err)
	}
	return plugin{}, nil
}

func (plugin) GetLoadMode() string { return register.LoadModeTypesInfo }

func (plugin) BuildAnalyzers() ([]*analysis.Analyzer, error) {
	nameFactsAfter(build.Default.GOARCH, reporter)
	return []*analysis.Analyzer{reporter, cacheKey(build.Default.GOARCH)}, nil
}

// golangci-lint caches a package's issues under its files and the names of the analyzers, and its
// facts under its files and the name of theirs. It knows nothing of our settings file, baseline and
// profiles, nor that sizes depend on the architecture.

// cacheKey returns an analyzer that is there for its name.
func cacheKey(arch string) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name: "perflint_" + arch + "_" + settings.Hosted.Digest("."),
		Doc:  "tie cached issues to perflint's settings",
		Run:  func(*analysis.Pass) (any, error) { return nil, nil },
	}
}

// nameFactsAfter puts the architecture into the names of the analyzers with facts that a needs.
func nameFactsAfter(arch string, a *analysis.Analyzer) {
	if len(a.FactTypes) > 0 {
		name, _, _ := strings.Cut(a.Name, "_")
		a.Name = name + "_" + arch
	}
	for _, required := range a.Requires {
		nameFactsAfter(arch, required)
	}
}
