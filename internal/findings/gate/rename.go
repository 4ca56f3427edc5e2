package gate

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/perflint/perflint/internal/findings/baseline"
	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/findings/guard"
	"github.com/perflint/perflint/internal/findings/heatfile"
)

// InHeatFile returns the names that the heat file lists for a package.
func (g *Gate) InHeatFile(pkgPath string) []string { return g.hotNames()[baseline.PackageKey(pkgPath)] }

// PassOnHeat makes the verdicts on renamed functions as hot as the heat file says of their earlier names.
func (g *Gate) PassOnHeat(pkgPath string, renames guard.Renames, verdicts []Verdict) {
	earlier := map[string]string{}
	for was, is := range renames {
		earlier[is] = was
	}
	for i := range verdicts {
		v := &verdicts[i]
		was, isRenamed := earlier[baseline.FuncKey(v.Func.Name)]
		if !isRenamed || !v.Heat.YieldsToEvidence() {
			continue
		}
		if evidence, ok := g.profiles.recordedFor(&v.Finding, finding.Func{Package: pkgPath, Name: was}); ok {
			v.Heat.Level, v.Heat.Cold, v.Heat.Evidence = finding.Hot, finding.NotCold, evidence+" as "+was
		}
	}
}

// renamedSince returns the hot functions of a baseline that seem to have other names today.
func renamedSince(stored, now []guard.Cost, verdicts []Verdict) guard.Renames {
	renames := guard.Successors(stored, now)
	if len(renames) == 0 {
		return nil
	}
	// A function that still exists has only stopped allocating.
	gone := heatfile.Undeclared(filepath.Dir(verdicts[0].Written().File), slices.Collect(maps.Keys(renames)), false)
	maps.DeleteFunc(renames, func(was, _ string) bool { return !gone[was] })
	return renames
}
