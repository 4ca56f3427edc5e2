// Package settings resolves perflint.toml and flags into one value for every host.
//
// Defaults come first, then the file, then the host's overrides: flags, or golangci-lint's
// configuration. All of them go through the table in keys.go.
package settings

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/perflint/perflint/internal/findings/finding"
	"github.com/perflint/perflint/internal/support/modtree"
)

// FileName is the name of the settings file.
const FileName = "perflint.toml"

// A Mode is the value of -hot.
type Mode string

const (
	Auto Mode = "auto" // what the gate's table admits
	Warm Mode = "warm" // every cost that is not cold
	All  Mode = "all"  // every real cost
)

// Settings apply to the packages of one module. They are shared, so change only a copy.
type Settings struct {
	Root string // the folder of the settings file, or else of the module

	Hot        Mode
	CopySize   int64    // smallest copy that is reported, in bytes
	Room       int64    // first capacity of a growing slice that no profile has measured, in bytes
	Profiles   []string // absolute
	ProfileMin float64  // smallest share of a profile that is hot, from 0 to 1
	PGO        []string // the default.pgo files that apply, absolute
	HeatFile   string   // absolute, or empty for none
	Baseline   string   // absolute, or empty for none

	Hints bool // in an editor, mark and explain every allocation

	// HostChecksProfiles is set if Profiles come from the command line of a whole run, which may
	// span modules that they know nothing of.
	HostChecksProfiles bool

	disabled  []string        // checks and rules
	checks    map[string]bool // from -CHECK and -CHECK=false
	exclude   []string        // doublestar patterns, relative to Root
	hot, cold []string        // packages and functions

	requested finding.Extras // by the host

	location   location
	modulePath string
	moduleDir  string // as a pattern relative to Root: "." or "./server"

	below func() []modtree.Module // the modules below Root
}

var defaults = Settings{Hot: Auto, CopySize: 256, ProfileMin: 0.005, Hints: true}

// Modules returns the module that s applies to, and the others in its workspace.
func (s *Settings) Modules() []modtree.Module {
	var modules []modtree.Module
	for _, dir := range s.location.modules() {
		path, _ := modulePaths.Load(filepath.Join(dir, "go.mod"))
		if m := (modtree.Module{Path: path, Dir: dir}); !slices.Contains(modules, m) {
			modules = append(modules, m)
		}
	}
	return modules
}

// ProfiledModules returns the modules whose code the profiles may show. One that a settings file
// names may be of any module that shares the file.
func (s *Settings) ProfiledModules() []modtree.Module {
	modules := s.Modules()
	if len(s.Profiles) == 0 || s.HostChecksProfiles || s.below == nil {
		return modules
	}
	rootPath, _ := modulePaths.Load(filepath.Join(s.Root, "go.mod"))
	for _, m := range append([]modtree.Module{{Path: rootPath, Dir: s.Root}}, s.below()...) {
		if m.Path != "" && !slices.Contains(modules, m) {
			modules = append(modules, m)
		}
	}
	return modules
}

// AnalysisKey covers the settings that change what passes record, but for Extras.
func (s *Settings) AnalysisKey() string {
	return fmt.Sprintf("%d %q %q %q %t", s.CopySize, s.hot, s.cold, s.moduleDir, s.NamesHotCode())
}

// GateKey covers the settings that choose among findings, but for profiles and the content of files.
func (s *Settings) GateKey() string {
	return fmt.Sprintf("%q %q %q %v %q %t %d %v", s.Root, s.Hot, s.disabled, s.checks, s.exclude, s.Baseline != "", s.Room, s.Extras())
}

// Extras returns what checks must record beyond what a default run can show.
func (s *Settings) Extras() finding.Extras {
	guarded := s.HeatFile != "" && s.Baseline != ""
	// Only the command completes a Room from a profile.
	rooms := len(s.Profiles) > 0 && s.HostChecksProfiles || s.Room > 0
	if s.Hot == All {
		return finding.AllExtras.Or(s.requested).Or(finding.Extras{Rooms: rooms, OtherFiles: guarded})
	}
	// A baseline may accept any cost, and its entries are stale only if the cost is gone.
	anyCode := len(s.Profiles) > 0 || s.Baseline != ""
	return s.requested.Or(finding.Extras{
		Tests:      anyCode,
		Generated:  anyCode || len(s.PGO) > 0 || s.HeatFile != "",
		Notes:      len(s.Profiles) > 0 && s.HostChecksProfiles,
		Rooms:      rooms,
		HotNotes:   guarded,
		OtherFiles: guarded,
	})
}

// NamesHotCode reports whether s gives any evidence that code is hot.
func (s *Settings) NamesHotCode() bool {
	return s.HeatFile != "" || len(s.Profiles)+len(s.PGO)+len(s.hot) > 0
}

// With returns settings under which checks also record extras.
func (s *Settings) With(extras finding.Extras) *Settings {
	more := *s
	more.requested = more.requested.Or(extras)
	return &more
}

// Enabled reports whether the findings of a rule are wanted. As in multichecker, one -CHECK flag
// turns off the checks that have none.
func (s *Settings) Enabled(rule finding.Rule) bool {
	if on, flagged := s.checks[rule.Check()]; flagged {
		return on && !slices.Contains(s.disabled, string(rule))
	}
	for _, on := range s.checks {
		if on {
			return false
		}
	}
	return !slices.ContainsFunc(s.disabled, rule.Matches)
}

// Excluded reports whether the findings in a file, named absolutely, are unwanted.
func (s *Settings) Excluded(file string) bool {
	if len(s.exclude) == 0 {
		return false
	}
	rel, err := filepath.Rel(s.Root, file)
	return err == nil && slices.ContainsFunc(s.exclude, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, filepath.ToSlash(rel))
	})
}
