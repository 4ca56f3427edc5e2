package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/perflint/perflint/internal/findings/profile"
	"github.com/perflint/perflint/internal/findings/settings"
	"github.com/perflint/perflint/internal/host/driver"
	"github.com/perflint/perflint/internal/support/modtree"
)

// matchProfiles tells the settings of the run's main packages, and compares the profiles with its
// packages. Only the first call counts: later ones see fixed or older code.
func (c *command) matchProfiles(packages []driver.Package) error {
	if c.profiling.matched {
		return nil
	}
	c.profiling.matched = true
	s, err := c.profileScope(packages)
	if err != nil || len(s.explicit)+len(s.pgo) == 0 {
		return err
	}
	if len(s.explicit) > 0 {
		return c.matchExplicit(s)
	}
	for _, name := range s.pgo {
		set, err := profile.Load(s.modules, name)
		if errors.Is(err, profile.ErrEmpty) || err == nil && set.IsEmpty() {
			continue // go build takes it for no profile
		}
		if err == nil && slices.Contains(s.mains, filepath.Dir(name)) {
			err = set.Check()
		}
		if err != nil {
			return err
		}
		if m := set.Match(s.covers)[0]; m.Share+m.Stale > 0 {
			c.noteMatch(m)
		}
	}
	return nil
}

// matchExplicit fails if a profile that the user named for these packages has nothing of them.
// Some files, as a hook passes them, may well be idle, and so may the packages under a profile
// that the settings name for a whole module.
func (c *command) matchExplicit(s *profileScope) error {
	set, err := profile.Load(s.modules, s.explicit...)
	if err != nil {
		return err
	}
	strict := s.byFlag && !slices.ContainsFunc(c.patterns, func(p string) bool { return strings.HasSuffix(p, ".go") })
	matches := slices.DeleteFunc(set.Match(s.covers), func(m profile.Match) bool {
		return c.profiling.suite != nil && filepath.Dir(m.Name) == c.profiling.suite.Scratch // just recorded
	})
	if !strict && len(matches) > 0 {
		err = set.Check()
	}
	for _, m := range matches {
		if strict {
			err = errors.Join(err, m.Err())
		}
	}
	if err != nil {
		return err
	}
	for _, m := range matches {
		c.noteMatch(m)
	}
	if !set.Has(profile.CPUTime) && c.profiling.suite != nil {
		c.profiling.notes = append(c.profiling.notes, "the benchmarks were too short for a sample of CPU time, in which copies and indirect calls show; raise -benchtime")
	} else if !set.Has(profile.CPUTime) {
		c.profiling.notes = append(c.profiling.notes, "copies and indirect calls show only in a CPU profile")
	}
	if s.byFlag {
		set.Min, c.profiling.measured = s.min, set
	}
	return nil
}

func (c *command) noteMatch(m profile.Match) {
	c.profiling.notes = append(c.profiling.notes, fmt.Sprintf("%s: %s", relative(m.Name), m))
}

// A profileScope is the packages of a run and the profiles that apply to them.
type profileScope struct {
	dirs          map[string]bool
	mains         []string
	modules       []modtree.Module
	explicit, pgo []string
	byFlag        bool
	min           float64
}

func (s *profileScope) covers(dir string) bool { return s.dirs[dir] }

func (c *command) profileScope(packages []driver.Package) (*profileScope, error) {
	s := &profileScope{dirs: map[string]bool{}}
	for _, pkg := range packages {
		if pkg.Name == "main" {
			s.mains = append(s.mains, pkg.Dir)
		}
	}
	c.settings.SetMains(s.mains)
	seen := map[*settings.Settings]bool{}
	for _, pkg := range packages {
		if pkg.Dir == "" {
			continue // it could not be found
		}
		s.dirs[pkg.Dir] = true
		own, err := c.settings.For(pkg.Dir)
		if err != nil {
			return nil, err
		}
		if !seen[own] && len(own.Profiles)+len(own.PGO) > 0 {
			seen[own] = true
			s.modules = appendNew(s.modules, own.ProfiledModules()...)
			s.explicit, s.pgo = appendNew(s.explicit, own.Profiles...), appendNew(s.pgo, own.PGO...)
			s.byFlag, s.min = own.HostChecksProfiles, own.ProfileMin
		}
		if i := slices.Index(s.modules, modtree.Module{Dir: pkg.Dir}); i >= 0 { // GOPATH mode
			s.modules[i].Path = pkg.Path
		}
	}
	return s, nil
}

func appendNew[T comparable](list []T, elements ...T) []T {
	for _, e := range elements {
		if !slices.Contains(list, e) {
			list = append(list, e)
		}
	}
	return list
}
