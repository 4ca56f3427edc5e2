// Package gate chooses which of the recorded findings a user sees.
package gate

import (
	"github.com/perflint/perflint/internal/finding"
	"github.com/perflint/perflint/internal/settings"
)

// A Gate applies one module's settings, profiles and baseline.
type Gate struct{ settings *settings.Settings }

// For returns the gate that s describes.
func For(s *settings.Settings) (*Gate, error) { return &Gate{s}, nil }

// Select returns the findings to show, given all those of one package.
func (g *Gate) Select(all []finding.Finding) []finding.Finding {
	var shown []finding.Finding
	for _, f := range all {
		if !f.Ignored && admits(g.settings.Hot, &f) {
			shown = append(shown, f)
		}
	}
	return shown
}

func admits(mode settings.Mode, f *finding.Finding) bool {
	switch {
	case mode == settings.All || f.Worth == finding.Breach:
		return true
	case f.Worth == finding.Minor || f.Heat.Level == finding.Cold:
		return false
	}
	return mode == settings.Warm || f.Worth == finding.Waste || f.Heat.Level == finding.Hot
}
